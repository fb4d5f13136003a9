package io.muster.config;

import io.muster.core.account.Account;
import io.muster.core.account.Accounts;
import io.muster.core.account.Association;
import io.muster.core.account.Consistency;
import io.muster.core.account.Item;
import io.muster.core.account.ItemSettings;
import io.muster.core.account.Member;
import io.muster.core.account.Names;
import io.muster.core.account.Qos;
import io.muster.core.account.Revision;
import io.muster.core.account.Setting;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/** Reads the QOS, accounts and users of the {@code policy} section. They must make a sound tree by themselves. */
final class AccountsReader {

    private final Map<String, Value> places = new HashMap<>();
    private Accounts tree = Accounts.INITIAL;

    private AccountsReader() {}

    /** The items that differ from those that are built in. */
    static List<Item> read(Section policy) {
        var reader = new AccountsReader();
        entries(policy, "qos").forEach(reader::qos);
        entries(policy, "accounts").forEach(reader::account);
        entries(policy, "users").forEach(reader::user);
        Consistency.faultIn(reader.tree).ifPresent(fault -> {
            Value place = reader.places.get(fault.item().subject());
            // What is built in can be wrong only through what it inherits from the account root.
            throw (place == null ? policy.require("accounts") : place)
                    .clash((fault.cause() + " " + fault.fix()).strip());
        });
        return Revision.between(Accounts.INITIAL, reader.tree).stream()
                .map(Revision::item)
                .toList();
    }

    private void qos(Value entry) {
        var section = new Section(entry, keys(List.of(ItemSettings.OF_QOS), "name"));
        String name = section.require("name").parsed(Names::lower);
        declare(set(tree.qos().getOrDefault(name, Qos.of(name, 0)), section, ItemSettings.OF_QOS), entry);
    }

    private void account(Value entry) {
        var section = new Section(
                entry,
                keys(
                        List.of(ItemSettings.OF_ACCOUNT, ItemSettings.OF_ASSOCIATION),
                        "name",
                        "parent",
                        "coordinators",
                        "users"));
        String name = section.require("name").parsed(Names::lower);
        String parent = section.find("parent")
                .map(value -> value.parsed(Names::lower))
                .orElse(name.equals(Account.ROOT) ? null : Account.ROOT);
        Account account =
                tree.accounts().getOrDefault(name, Account.of(name, Objects.requireNonNullElse(parent, name)));
        List<String> coordinators =
                section.find("coordinators").map(Value::words).orElse(List.of());
        declare(
                set(
                        account.withCoordinators(coordinators.stream().sorted().toList()),
                        section,
                        ItemSettings.OF_ACCOUNT),
                entry);
        declare(
                set(association(Association.Key.of(name)).withParent(parent), section, ItemSettings.OF_ASSOCIATION),
                entry);
        for (Value user : section.find("users").map(Value::oneOrMore).orElse(List.of())) {
            if (user.node() instanceof MappingNode) {
                var keys = new Section(user, keys(List.of(ItemSettings.OF_ASSOCIATION), "name", "partition"));
                String partition = keys.find("partition").map(Value::name).orElse("");
                declare(
                        set(
                                join(name, keys.require("name").parsed(Names::exact), partition),
                                keys,
                                ItemSettings.OF_ASSOCIATION),
                        user);
            } else {
                user.words().forEach(word -> declare(join(name, user.parsed(_ -> Names.exact(word)), ""), user));
            }
        }
    }

    /** The first account that names a user is their default one. */
    private Association join(String account, String user, String partition) {
        if (!tree.members().containsKey(user)) {
            tree = tree.put(Member.of(user).withDefaultAccount(account));
        }
        return association(new Association.Key(account, user, partition));
    }

    private void user(Value entry) {
        var section = new Section(entry, keys(List.of(ItemSettings.OF_MEMBER), "name"));
        String name = section.require("name").parsed(Names::exact);
        declare(set(tree.members().getOrDefault(name, Member.of(name)), section, ItemSettings.OF_MEMBER), entry);
    }

    private Association association(Association.Key key) {
        return tree.associations().getOrDefault(key, Association.of(key, 0, null));
    }

    private void declare(Item item, Value entry) {
        if (places.put(item.subject(), entry) != null) {
            throw entry.error("The %s is declared twice. Keep one entry.".formatted(item.subject()));
        }
        tree = tree.put(item);
    }

    private static <T> T set(T item, Section section, List<Setting<T>> table) {
        T changed = item;
        for (Setting<T> setting : table) {
            Value value = section.find(keyOf(setting)).orElse(null);
            if (value != null) {
                T before = changed;
                changed = value.explaining(() -> setting.setter().apply(before, textOf(value)));
            }
        }
        return changed;
    }

    /** As sacctmgr would be given it: a list has commas, and {@code {cpu: 8}} is {@code cpu=8}. */
    private static String textOf(Value value) {
        if (value.node() instanceof MappingNode amounts) {
            Function<Node, String> text = node -> new Value(value.file(), value.key(), node).text();
            return amounts.getValue().stream()
                    .map(each -> text.apply(each.getKeyNode()) + "=" + text.apply(each.getValueNode()))
                    .collect(Collectors.joining(","));
        }
        return value.node() instanceof SequenceNode ? String.join(",", value.words()) : value.text();
    }

    private static List<String> keys(List<List<? extends Setting<?>>> tables, String... apart) {
        return Stream.concat(
                        Stream.of(apart), tables.stream().flatMap(List::stream).map(AccountsReader::keyOf))
                .toList();
    }

    /** {@code MaxTRESPerUser} is {@code maxTresPerUser}. */
    private static String keyOf(Setting<?> setting) {
        String name = setting.name()
                .replace("TRES", "Tres")
                .replace("QOS", "Qos")
                .replace("CPU", "Cpu")
                .replace("Fairshare", "FairShare");
        return name.substring(0, 1).toLowerCase(Locale.ROOT) + name.substring(1);
    }

    private static List<Value> entries(Section policy, String key) {
        return policy.find(key).map(Value::items).orElse(List.of());
    }
}
