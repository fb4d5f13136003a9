package io.muster.commands.pbs;

import io.muster.core.value.BadInputException;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The comma lists of {@code -l}, {@code -v} and {@code -W}, in which quotes or a backslash keep a comma in a value. */
final class Items {
    private static final Pattern ITEM = Pattern.compile("(?:(?<==)'[^']*+'|(?<==)\"[^\"]*+\"|\\\\,|[^,])++");
    private static final Pattern QUOTED = Pattern.compile("([^=]*=)(['\"])(.*)\\2", Pattern.DOTALL);

    private Items() {}

    static List<String> of(String list) {
        return ITEM.matcher(list)
                .results()
                .map(item -> {
                    Matcher quoted = QUOTED.matcher(item.group());
                    return quoted.matches()
                            ? quoted.group(1) + quoted.group(3)
                            : item.group().replace("\\,", ",");
                })
                .map(String::stripLeading)
                .filter(item -> !item.isEmpty())
                .toList();
    }

    static List<Map.Entry<String, String>> pairs(String list) {
        return of(list).stream().map(Items::pair).toList();
    }

    static Map.Entry<String, String> pair(String item) {
        int equals = item.indexOf('=');
        if (equals <= 0 || equals == item.length() - 1) {
            throw new BadInputException("'%s' is not NAME=VALUE.".formatted(item));
        }
        return Map.entry(
                item.substring(0, equals).strip(), item.substring(equals + 1).strip());
    }
}
