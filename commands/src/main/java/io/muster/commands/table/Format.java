package io.muster.commands.table;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** How a row is laid out: some text, then columns. */
public record Format<R>(String prefix, List<Column<R>> columns) {
    /**
     * A field, and the text that follows it.
     *
     * @param width 0 for as much as each value needs; a longer value is cut
     */
    public record Column<R>(Field<R> field, int width, boolean alignRight, String suffix) {}

    public boolean shows(Field<R> field) {
        for (Column<R> column : columns) {
            if (column.field() == field) {
                return true;
            }
        }
        return false;
    }

    /** The same format with the columns of these fields as wide as their longest values, if they have a width. */
    public Format<R> widened(Set<Field<R>> fields, List<R> rows) {
        var changed = new ArrayList<Column<R>>();
        for (Column<R> column : columns) {
            int width = column.width();
            if (width > 0 && fields.contains(column.field())) {
                for (R row : rows) {
                    width = Math.max(width, column.field().valueOf(row).length());
                }
            }
            changed.add(new Column<>(column.field(), width, column.alignRight(), column.suffix()));
        }
        return new Format<>(prefix, changed);
    }

    public void print(Page page, boolean withHeader, List<R> rows) {
        if (withHeader) {
            line(page, null);
        }
        for (R row : rows) {
            line(page, row);
        }
    }

    /** Prints a row or, given none, the header. */
    private void line(Page page, @Nullable R row) {
        page.text(prefix);
        for (Column<R> column : columns) {
            Field<R> field = column.field();
            String value = row == null ? field.heading() : field.valueOf(row);
            boolean overflows = row != null && field.whole() && value.length() > column.width();
            page.cell(value, overflows ? 0 : column.width(), column.alignRight(), "");
            page.text(column.suffix());
        }
        page.endLine();
    }
}
