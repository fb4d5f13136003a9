package io.muster.portal.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.StringJoiner;

/** Addresses within the portal, in which users' text stays text. */
public final class Links {
    private Links() {}

    /** A path with parameters, given as name, value, name, value. Empty values are left out. */
    public static String to(String path, Object... parameters) {
        var query = new StringJoiner("&", "?", "").setEmptyValue("");
        for (int at = 0; at < parameters.length; at += 2) {
            String value = parameters[at + 1].toString();
            if (!value.isEmpty()) {
                query.add(parameters[at] + "=" + encode(value));
            }
        }
        return path + query;
    }

    /** For one part of a path, or a parameter. */
    public static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    /** The address that a visitor supplied, if it cannot lead off this site. */
    public static String local(String supplied, String otherwise) {
        return supplied.matches("/(?!/)[!-\\[\\]-~]*") ? supplied : otherwise;
    }
}
