package io.muster.commands.text;

import io.muster.commands.shell.Shell;
import io.muster.commands.shell.Terminal;
import io.muster.core.user.Identity;
import io.muster.core.user.UserDirectory;
import io.muster.core.value.BadInputException;
import io.muster.core.value.Bytes;
import io.muster.core.value.HostList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Option values that name something outside the command line. */
public final class Lookups {
    private static final Pattern ID = Pattern.compile("\\d{1,10}");
    private static final int LARGEST_HOST_FILE = 16 << 20;

    private Lookups() {}

    /** Reads a comma list of user names or ids. An id need not be in the directory: jobs outlive their owners. */
    public static Set<Long> users(Shell shell, String list) {
        return ids(list, "user", name -> shell.users().user(name).map(UserDirectory.Login::user));
    }

    /** Reads a comma list of group names or ids. */
    public static Set<Long> groups(Shell shell, String list) {
        return ids(list, "group", shell.users()::group);
    }

    /** Expands a host list or, if the text has a slash, the host lists in that file. */
    public static List<String> hosts(Shell shell, String listOrFile) {
        if (!listOrFile.contains("/")) {
            return HostList.expand(listOrFile);
        }
        try {
            Bytes content = shell.terminal().readFile(listOrFile, 0, LARGEST_HOST_FILE + 1);
            if (content.size() > LARGEST_HOST_FILE) {
                throw new BadInputException("The host file %s is over 16M.".formatted(listOrFile));
            }
            return HostList.expand(content.utf8().replaceAll("#.*", "").strip());
        } catch (Terminal.FileException e) {
            throw new BadInputException("Cannot read the host file %s: %s.".formatted(listOrFile, e.getMessage()));
        }
    }

    /** Checks the value of {@code --clusters}, and returns this cluster's name. */
    public static String cluster(Shell shell, String list) {
        String own = shell.cluster().about().settings().name();
        for (String name : Texts.list(list)) {
            if (!name.equalsIgnoreCase(own) && !name.equalsIgnoreCase("all")) {
                throw shell.error(
                        "No cluster '%s' known by database.".formatted(name),
                        "The only cluster here is %s. Leave out --clusters.".formatted(own));
            }
        }
        return own;
    }

    /** Never empty, since an empty filter selects everyone. */
    private static Set<Long> ids(String list, String kind, Function<String, Optional<Identity>> directory) {
        var ids = new LinkedHashSet<Long>();
        for (String name : Texts.list(list)) {
            ids.add(directory
                    .apply(name)
                    .map(Identity::id)
                    .or(() -> Optional.of(name).filter(ID.asMatchPredicate()).map(Long::valueOf))
                    .orElseThrow(() -> new BadInputException("There is no %s named '%s'.".formatted(kind, name))));
        }
        if (ids.isEmpty()) {
            throw new BadInputException("Name at least one %s.".formatted(kind));
        }
        return ids;
    }
}
