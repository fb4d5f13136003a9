package io.muster.portal.web;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import gg.jte.ContentType;
import gg.jte.TemplateEngine;
import gg.jte.output.StringOutput;
import io.muster.portal.site.SiteProfile;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** The templates, and what their frame shows besides the page. */
final class Pages {
    private final TemplateEngine templates = TemplateEngine.createPrecompiled(ContentType.Html);
    private final List<Routes.MenuItem> menu;

    /** What each browser is told on its next page. */
    private final Cache<String, String> notices =
            Caffeine.newBuilder().expireAfterWrite(Duration.ofMinutes(1)).build();

    Pages(List<Routes.MenuItem> menu) {
        this.menu = menu;
    }

    void leaveNotice(Visit visit, String notice) {
        notices.put(BrowserDoor.formToken(visit.http()), notice);
    }

    String render(Visit visit, String template, Object page) {
        String token = BrowserDoor.formToken(visit.http());
        boolean known = visit.role() != Role.STRANGER;
        SiteProfile site = visit.backend().site().profile();
        var frame = new Frame(
                known
                        ? (site.name().isEmpty()
                                ? visit.cluster().about().settings().name()
                                : site.name())
                        : "",
                known ? visit.visitor().name() : "",
                visit.role(),
                visit.http().path(),
                token,
                menu.stream()
                        .filter(item -> visit.role().includes(item.least()))
                        .toList(),
                visit.isPartial() ? null : notices.asMap().remove(token),
                visit.now(),
                !site.setUp() && visit.role() == Role.ADMINISTRATOR);
        var out = new StringOutput();
        templates.render(template + ".jte", Map.of("frame", frame, "page", page), out);
        return out.toString();
    }
}
