package io.muster.core.resource;

import io.muster.core.value.BadInputException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A number of GPUs, of one type or of any. */
public record GpuCount(@Nullable String type, int count) {
    private static final Pattern FORM = Pattern.compile("(?:([\\w.+-]+):)?(\\d{1,6})");
    private static final Pattern GRES =
            Pattern.compile("(?:gres[:/])?gpu(?::(?!\\d+$)([\\w.+-]+))?(?:[:=](\\d{1,6}))?");

    /** Reads {@code 2} or {@code t4:2}, the value of {@code --gpus}. */
    public static GpuCount parse(String text) {
        Matcher form = FORM.matcher(text.strip());
        if (!form.matches()) {
            throw new BadInputException(
                    "'%s' is not a count of GPUs of one type. Write it like 2 or a100:2.".formatted(text));
        }
        return new GpuCount(form.group(1), Integer.parseInt(form.group(2)));
    }

    /** Reads {@code gpu}, {@code gpu:2}, {@code gpu:t4:2} or {@code none}, the value of {@code --gres}. */
    public static GpuCount parseGres(String text) {
        if (text.isBlank() || text.equalsIgnoreCase("none")) {
            return new GpuCount(null, 0);
        }
        Matcher form = GRES.matcher(text.strip());
        if (!form.matches()) {
            throw new BadInputException(
                    "'%s' is not a resource of this cluster. Ask for GPUs of one type, like gpu:2 or gpu:a100:2."
                            .formatted(text));
        }
        return new GpuCount(form.group(1), form.group(2) == null ? 1 : Integer.parseInt(form.group(2)));
    }

    /** Null for zero GPUs, which is how a request says that it wants none. */
    public @Nullable GpuCount orNone() {
        return count == 0 ? null : this;
    }

    @Override
    public String toString() {
        return type == null ? Integer.toString(count) : type + ":" + count;
    }
}
