package io.muster.config.importing;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

/** An import's result, for tests to ask about. */
public record Outcome(Imported imported) {
    public static Outcome of(Source source, ImportOptions options) {
        return new Outcome(Importers.convert(source, options));
    }

    public static Object yaml(String text) {
        return new Load(LoadSettings.builder().build()).loadFromString(text);
    }

    /** What keys and list indices like {@code nodes.0.cpus} lead to, or {@code absent}. There must be no errors. */
    public Object at(String path) {
        Object value = yaml(imported.yamlToEmulate());
        for (String step : path.split("\\.", -1)) {
            value = value instanceof List<?> items
                    ? items.get(Integer.parseInt(step))
                    : value instanceof Map<?, ?> keys && keys.containsKey(step) ? keys.get(step) : "absent";
        }
        return value;
    }

    /** Each as {@code LINE SETTING}. */
    public List<String> settings(Finding.Level level) {
        return of(level)
                .map(each -> (each.place().line() + " " + each.setting()).strip())
                .toList();
    }

    public List<String> texts(Finding.Level level) {
        return of(level).map(Finding::text).toList();
    }

    private Stream<Finding> of(Finding.Level level) {
        return imported.findings().stream().filter(each -> each.level() == level);
    }
}
