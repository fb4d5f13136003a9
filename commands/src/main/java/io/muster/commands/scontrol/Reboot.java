package io.muster.commands.scontrol;

import io.muster.commands.text.Texts;
import io.muster.core.api.NodeView;
import io.muster.core.api.Reply;
import io.muster.core.api.Request;
import io.muster.core.node.Reboot.Then;
import io.muster.core.upkeep.Upkeep;
import io.muster.core.upkeep.UpkeepRequest;
import io.muster.core.value.HostList;
import io.muster.core.value.Keyword;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** {@code scontrol reboot} and {@code cancel_reboot}. */
final class Reboot {
    private static final String USAGE = "Write: scontrol reboot [ASAP] [nextstate=RESUME|DOWN] [reason=TEXT] NODES|ALL";

    private Reboot() {}

    static void ask(Session session, List<String> words) {
        boolean asap = false;
        Then then = Then.AS_BEFORE;
        String reason = null;
        var lists = new ArrayList<String>();
        for (String word : words) {
            String key = word.substring(0, word.indexOf('=') + 1);
            String value = word.substring(key.length());
            if (word.equalsIgnoreCase("ASAP")) {
                asap = true;
            } else if (key.equalsIgnoreCase("reason=")) {
                reason = NodeUpdate.unquoted(value);
            } else if (key.equalsIgnoreCase("nextstate=")) {
                then = nextState(value);
            } else {
                lists.add(word);
            }
        }
        if (lists.isEmpty()) {
            throw Session.abort("Missing node list. Specify ALL|<NodeList>", USAGE);
        }
        if (lists.size() > 1) {
            throw Session.abort("too many arguments for keyword:reboot", USAGE);
        }
        send(
                session,
                new UpkeepRequest.RebootNodes(
                        lists.getFirst().equalsIgnoreCase("ALL")
                                ? rebootable(session)
                                : named(session, lists.getFirst()),
                        asap,
                        then,
                        reason));
    }

    static void cancel(Session session, List<String> words) {
        Session.expect("cancel_reboot", words, 1, 1);
        send(session, new UpkeepRequest.CancelReboots(named(session, words.getFirst())));
    }

    private static Then nextState(String text) {
        if (Keyword.spells(text, "RES[UME]")) {
            return Then.RESUME;
        }
        if (Keyword.spells(text, "DOW[N]")) {
            return Then.DOWN;
        }
        throw Session.abort("Invalid state: " + Texts.printable(text), USAGE);
    }

    private static List<String> named(Session session, String list) {
        List<String> nodes =
                list.equalsIgnoreCase("ALL") ? names(session.cluster().nodes()) : HostList.expand(list);
        if (nodes.isEmpty()) {
            throw Session.abort("Missing node list. Specify ALL|<NodeList>", "");
        }
        return nodes;
    }

    /** If there is none, all are named, so that the controller says why. */
    private static List<String> rebootable(Session session) {
        Upkeep.Reboots how = session.cluster().about().settings().upkeep().reboots();
        boolean local = how != null && how.controllerHost();
        Map<Boolean, List<NodeView>> nodes = session.cluster().nodes().stream()
                .collect(Collectors.partitioningBy(node -> node.rental() == null && (local || node.host() != null)));
        List<String> able = names(nodes.getOrDefault(true, List.of()));
        List<String> spared = names(nodes.getOrDefault(false, List.of()));
        if (!able.isEmpty() && !spared.isEmpty()) {
            session.shell.errorLine("scontrol: Leaving out %s: elastic, or on the controller's machine."
                    .formatted(HostList.fold(spared)));
        }
        return able.isEmpty() ? spared : able;
    }

    private static List<String> names(List<NodeView> nodes) {
        return nodes.stream().map(node -> node.spec().name()).toList();
    }

    private static void send(Session session, UpkeepRequest request) {
        Reply reply = session.cluster().request(session.shell.caller(), new Request.OfUpkeep(request));
        if (reply instanceof Reply.Refused(var refusal)) {
            session.fail("scontrol: error: " + refusal.code().text(), "");
            session.fail(refusal.advice(), "");
        } else if (reply instanceof Reply.Rebooting(var nodes) && !nodes.isEmpty()) {
            session.fail(
                    "scontrol: error: It is too late for %s, whose reboot has been issued."
                            .formatted(HostList.fold(nodes)),
                    "To stop waiting for it, set State=RESUME.");
        }
    }
}
