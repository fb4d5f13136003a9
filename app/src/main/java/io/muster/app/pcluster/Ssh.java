package io.muster.app.pcluster;

import io.muster.app.clusters.Clusters;
import io.muster.core.value.ShellWord;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** {@code pcluster ssh}, whose own options stand among those for ssh. */
final class Ssh {
    private Ssh() {}

    /** Puts its own options first, and then {@code --} and all the rest. */
    static List<String> sorted(List<String> words) {
        var rest = new ArrayDeque<>(words);
        var own = new ArrayList<String>();
        var passed = new ArrayList<String>();
        boolean named = false;
        while (!rest.isEmpty()) {
            String word = rest.peek();
            boolean isValue = !passed.isEmpty() && passed.getLast().matches("-[a-zA-Z]*[BbcDEeFIiJLlmOoPpRSWw]");
            if (word.equals("--") || (named && !word.startsWith("-") && !isValue)) {
                break;
            }
            boolean isName = !named && word.matches("-n|--cluster-name(=.*)?");
            named |= isName;
            if (isName || word.matches("-r|--(region|dryrun|query)(=.*)?")) {
                own.add(rest.remove());
                if (!word.contains("=") && !rest.isEmpty()) {
                    own.add(rest.remove());
                }
            } else {
                (word.matches("-h|--help|--debug") ? own : passed).add(rest.remove());
            }
        }
        if ("--".equals(rest.peek())) {
            rest.remove();
        }
        own.add("--");
        own.addAll(passed);
        own.addAll(rest);
        return own;
    }

    static List<String> command(Clusters clusters, Arguments given) throws IOException, InterruptedException {
        return clusters.connect(Stack.named(clusters, given).name(), "", given.several);
    }

    static Reply shown(Clusters clusters, Arguments given) throws IOException, InterruptedException {
        return Reply.of(
                "command",
                command(clusters, given).stream().map(ShellWord::quote).collect(Collectors.joining(" ")));
    }
}
