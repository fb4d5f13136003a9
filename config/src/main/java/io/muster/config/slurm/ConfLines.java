package io.muster.config.slurm;

import static java.util.Objects.requireNonNull;

import io.muster.config.importing.Conversion;
import io.muster.config.importing.Place;
import io.muster.config.importing.Source;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Cuts a file in Slurm's syntax into lines of settings, and follows its includes. */
final class ConfLines {
    private static final int MOST_TEXT = 2 * Source.MOST_BYTES;
    private static final int MOST_ON_A_LINE = 100;
    private static final Pattern INCLUDE = Pattern.compile("(?i)\\s*+include\\s++(?!=)(.+)");
    private static final Pattern KEY = Pattern.compile("(\\w{1,100}+)(\\s*+)=(\\s*+)");
    private static final Pattern WORD = Pattern.compile("(\\S*+)\\s*+");
    private static final Pattern QUOTED = Pattern.compile("\"([^\"]*+)\"\\s*+");

    private final Conversion conversion;
    private final List<List<Setting>> lines = new ArrayList<>();
    private final Set<Path> open = new HashSet<>();
    private String clusterName = "";
    private long textRead;

    private ConfLines(Conversion conversion) {
        this.conversion = conversion;
    }

    /** No line is empty. */
    static List<List<Setting>> read(Conversion conversion, Source source) {
        var reader = new ConfLines(conversion);
        reader.readFile(source);
        return reader.lines;
    }

    /** The text may be a parameter's value, which must not get files read. */
    static List<List<Setting>> embedded(Conversion conversion, String text, Place place) {
        var reader = new ConfLines(conversion);
        reader.readText(text, _ -> place);
        return reader.lines;
    }

    private void readFile(Source source) {
        Path path = Path.of(source.name()).toAbsolutePath().normalize();
        open.add(path);
        textRead += source.text().length();
        readText(source.text(), source::at);
        open.remove(path);
    }

    private void readText(String whole, IntFunction<Place> places) {
        var joined = new StringBuilder();
        NavigableMap<Integer, Place> starts = new TreeMap<>();
        int number = 0;
        for (String line : (whole + "\n").split("\n", -1)) {
            String text = withoutComment(line.replaceAll("\\h", " ")).stripTrailing();
            starts.put(joined.length(), places.apply(++number));
            joined.append(text, 0, text.length() - (text.endsWith("\\") ? 1 : 0));
            if (!text.endsWith("\\")) {
                readLine(joined.toString(), starts);
                joined.setLength(0);
                starts.clear();
            }
        }
    }

    private static String withoutComment(String line) {
        boolean quoted = false;
        int end = 0;
        while (end < line.length() && (quoted || line.charAt(end) != '#' || line.startsWith("\\#", end - 1))) {
            quoted ^= line.charAt(end++) == '"';
        }
        return line.substring(0, end).replace("\\#", "#");
    }

    private void readLine(String text, NavigableMap<Integer, Place> starts) {
        Matcher include = INCLUDE.matcher(text);
        if (include.matches()) {
            include(
                    include.group(1).strip().replace("\"", "").replace("%c", clusterName),
                    starts.firstEntry().getValue());
            return;
        }
        var settings = new ArrayList<Setting>();
        int at = text.length() - text.stripLeading().length();
        while (at < text.length()) {
            Place place = requireNonNull(starts.floorEntry(at)).getValue();
            Matcher key = KEY.matcher(text).region(at, text.length());
            if (settings.size() == MOST_ON_A_LINE) {
                conversion.error(
                        place, "", "The line has over %d settings. Begin a new one.".formatted(MOST_ON_A_LINE));
                break;
            }
            if (key.lookingAt()) {
                at = readValue(text, key, place, settings);
            } else {
                Matcher word = wordAt(text, at);
                conversion.error(
                        place,
                        "",
                        "'%.60s' is not a setting. Write Key=value, with quotes around a value that has spaces, or begin a comment with #."
                                .formatted(word.group(1)));
                at = key.find() ? key.start() : text.length();
            }
        }
        settings.stream().filter(each -> each.isCalled("ClusterName")).forEach(name -> clusterName = name.lower());
        if (!settings.isEmpty()) {
            lines.add(settings);
        }
    }

    /** Returns where the next setting begins. */
    private int readValue(String text, Matcher key, Place place, List<Setting> settings) {
        int at = key.end();
        var value = new StringBuilder();
        Matcher quoted = QUOTED.matcher(text).region(at, text.length());
        // In "Nodes= State=UP" the value is empty, but not in "SchedulerParameters= bf_window=60".
        boolean hasPairs = key.group(1).matches("(?i).*(Parameters|Params|Weights|TRES|Info)");
        if (quoted.lookingAt()) {
            value.append(quoted.group(1).strip());
            at = quoted.end();
        } else if (text.startsWith("\"", at)) {
            conversion.error(place, key.group(1), "The quote is not closed. Add a \" at the end of the value.");
            return text.length();
        } else {
            boolean touches = key.group(3).isEmpty();
            while (at < text.length()
                    && (touches
                            || hasPairs
                            || !KEY.matcher(text).region(at, text.length()).lookingAt())) {
                Matcher word = wordAt(text, at);
                value.append(word.group(1));
                at = word.end();
                touches = false;
                if (!word.group(1).endsWith(",") && !text.startsWith(",", at)) {
                    break;
                }
            }
        }
        settings.add(new Setting(key.group(1), value.toString(), place));
        return at;
    }

    private static Matcher wordAt(String text, int at) {
        Matcher word = WORD.matcher(text).region(at, text.length());
        var _ = word.lookingAt();
        return word;
    }

    private void include(String named, Place from) {
        if (open.isEmpty()) {
            conversion.notCarried(
                    from, "Include", "That file is on the cluster's own machines. Put its lines here instead.");
            return;
        }
        try {
            Path path = located(Path.of(named), from);
            for (Path file : isPattern(path) ? matching(path, from) : List.of(path)) {
                Path whole = Path.of(from.file())
                        .resolveSibling(file)
                        .toAbsolutePath()
                        .normalize();
                if (open.contains(whole)) {
                    conversion.error(from, "Include", "%s includes itself. Take this line out.".formatted(file));
                } else if (textRead > MOST_TEXT) {
                    conversion.error(
                            from,
                            "Include",
                            "The files are over %d MiB together. Include fewer.".formatted(MOST_TEXT >> 20));
                } else if (Files.exists(whole) && !Files.isRegularFile(whole)) {
                    conversion.error(from, "Include", "%s is not a plain file. Name one that is.".formatted(file));
                } else {
                    conversion.include(file.toString(), from).ifPresent(this::readFile);
                }
            }
        } catch (IOException | IllegalArgumentException e) {
            conversion.error(
                    from, "Include", "%s cannot be read (%s). Correct the path.".formatted(named, e.getMessage()));
        }
    }

    /** A site's folder is often copied elsewhere to be imported, and its includes still name {@code /etc/slurm}. */
    private Path located(Path named, Place from) {
        if (!named.isAbsolute() || isThere(named)) {
            return named;
        }
        for (int skipped = Math.max(0, named.getNameCount() - 4); skipped < named.getNameCount(); skipped++) {
            Path tail = named.subpath(skipped, named.getNameCount());
            if (isThere(Path.of(from.file()).toAbsolutePath().resolveSibling(tail))) {
                conversion.warning(
                        from, "Include", "There is no %s here, so %s beside this file is read.".formatted(named, tail));
                return tail;
            }
        }
        return named;
    }

    private static boolean isThere(Path path) {
        return Files.exists(isPattern(path) ? path.resolveSibling(".") : path);
    }

    private static boolean isPattern(Path path) {
        return String.valueOf(path.getFileName()).chars().anyMatch(each -> each == '*' || each == '?');
    }

    private List<Path> matching(Path pattern, Place from) throws IOException {
        var files = new ArrayList<Path>();
        String glob = pattern.getFileName().toString();
        if (glob.chars().filter(each -> each == '*').count() > 3) {
            throw new IllegalArgumentException("it has too many stars");
        }
        Path folder = Path.of(from.file()).resolveSibling(pattern).resolveSibling(".");
        try (DirectoryStream<Path> found = Files.newDirectoryStream(folder, glob)) {
            found.forEach(file -> files.add(pattern.resolveSibling(file.getFileName())));
        }
        if (files.isEmpty()) {
            conversion.warning(from, "Include", "No file matches %s.".formatted(pattern));
        }
        return files.stream().sorted().toList();
    }
}
