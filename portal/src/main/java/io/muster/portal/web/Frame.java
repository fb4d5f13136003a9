package io.muster.portal.web;

import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What every template is told about the visit.
 *
 * @param token what a form sends back to show that it is one of the portal's own
 * @param notice the outcome of the action that led here
 * @param firstRun the site has yet to be set up, and this visitor may do that
 */
public record Frame(
        String cluster,
        String user,
        Role role,
        String path,
        String token,
        List<Routes.MenuItem> menu,
        @Nullable String notice,
        Instant now,
        boolean firstRun) {
    public Map<String, List<Routes.MenuItem>> groups() {
        return menu.stream()
                .collect(Collectors.groupingBy(Routes.MenuItem::group, LinkedHashMap::new, Collectors.toList()));
    }

    /** Whether no other item leads closer to this page. */
    public boolean isAt(Routes.MenuItem item) {
        return menu.stream()
                .filter(each -> (path + "/").startsWith(each.path() + "/"))
                .max(Comparator.comparingInt(each -> each.path().length()))
                .filter(item::equals)
                .isPresent();
    }

    public boolean may(Role least) {
        return role.includes(least);
    }
}
