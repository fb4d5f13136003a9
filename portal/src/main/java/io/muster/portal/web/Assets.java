package io.muster.portal.web;

import static java.util.Objects.requireNonNullElse;

import io.javalin.http.ContentType;
import io.muster.core.value.Bytes;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** The stylesheet, scripts and icons: the files in this module's {@code assets} folder, and those of its webjars. */
public final class Assets {
    private static final Pattern NAME = Pattern.compile("[\\w-]+(\\.\\w+)+");
    private static final Map<String, Webjar> LIBRARIES = Map.of(
            "htmx.js", new Webjar("htmx.org", "dist/htmx.min.js"),
            "xterm.js", new Webjar("xterm", "lib/xterm.js"),
            "xterm.css", new Webjar("xterm", "css/xterm.css"),
            "xterm-fit.js", new Webjar("xterm-addon-fit", "lib/xterm-addon-fit.js"),
            "uplot.js", new Webjar("uplot", "dist/uPlot.iife.min.js"),
            "uplot.css", new Webjar("uplot", "dist/uPlot.min.css"));
    private static final Map<String, Asset> LOADED = new ConcurrentHashMap<>();

    private record Webjar(String artifact, String file) {
        String resource() {
            var about = new Properties();
            try {
                about.load(new ByteArrayInputStream(
                        read("/META-INF/maven/org.webjars.npm/" + artifact + "/pom.properties")));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            return "/META-INF/resources/webjars/%s/%s/%s".formatted(artifact, about.getProperty("version"), file);
        }
    }

    private record Asset(Bytes content, String version) {}

    private Assets() {}

    public static void addTo(Routes routes) {
        routes.get("/assets/{name}", Role.STRANGER, Assets::serve);
    }

    /** It changes with the content, so browsers keep a file for good. */
    public static String url(String name) {
        return Links.to("/assets/" + name, "v", named(name).version());
    }

    private static void serve(Visit visit) {
        String name = visit.http().pathParam("name");
        Asset asset = named(name);
        visit.http()
                .header(
                        "Cache-Control",
                        visit.query("v").equals(asset.version()) ? "max-age=31536000, immutable" : "no-cache")
                .contentType(requireNonNullElse(
                        ContentType.mimeTypeByExtension(name.substring(name.lastIndexOf('.') + 1)),
                        ContentType.OCTET_STREAM))
                .result(asset.content().toArray());
    }

    private static Asset named(String name) {
        if (!NAME.matcher(name).matches()) {
            throw missing();
        }
        return LOADED.computeIfAbsent(name, _ -> {
            Webjar library = LIBRARIES.get(name);
            byte[] content = read(library != null ? library.resource() : "/io/muster/portal/assets/" + name);
            return new Asset(Bytes.of(content), Digests.of(content).substring(0, 12));
        });
    }

    private static byte[] read(String resource) {
        try (InputStream in = Assets.class.getResourceAsStream(resource)) {
            if (in == null) {
                throw missing();
            }
            return in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Problem missing() {
        return Problem.notFound("There is no such file.");
    }
}
