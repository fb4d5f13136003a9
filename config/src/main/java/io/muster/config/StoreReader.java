package io.muster.config;

import io.muster.core.api.StoreAddress;
import io.muster.core.value.BadInputException;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.snakeyaml.engine.v2.nodes.ScalarNode;

/** Reads {@code store}, which is a URL alone or a group of keys. */
final class StoreReader {
    private static final List<String> KEYS = List.of("url", "passwordFile", "schema");

    private StoreReader() {}

    /** Nothing stands for SQLite. */
    static Optional<StoreAddress> read(Optional<Value> setting) {
        if (setting.isEmpty() || setting.get().isEmpty()) {
            return Optional.empty();
        }
        if (setting.get().node() instanceof ScalarNode) {
            return setting.filter(value -> !value.text().equalsIgnoreCase("sqlite"))
                    .map(value -> checked(value, () -> new StoreAddress(value.text(), null, null)));
        }
        var keys = new Section(setting.get(), KEYS);
        Value given = keys.require("url");
        String url =
                checked(given, () -> new StoreAddress(given.text(), null, null)).url();
        String schema = keys.find("schema")
                .map(value -> checked(value, () -> new StoreAddress(url, value.text(), null))
                        .schema())
                .orElse(null);
        return Optional.of(keys.find("passwordFile")
                .map(value -> checked(value, () -> new StoreAddress(url, schema, value.text())))
                .orElseGet(() -> new StoreAddress(url, schema, null)));
    }

    private static StoreAddress checked(Value value, Supplier<StoreAddress> address) {
        try {
            return address.get();
        } catch (BadInputException e) {
            throw value.error(String.valueOf(e.getMessage()));
        }
    }
}
