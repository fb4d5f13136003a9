package io.muster.commands.table;

import io.muster.commands.shell.Shell;
import io.muster.commands.text.Texts;
import io.muster.core.value.BadInputException;
import java.util.List;

/** Output, sent on in large pieces so that neither a row nor a whole table is the unit. */
public final class Page {
    /** Far beyond any screen, but small enough that a slip of the keyboard cannot exhaust the server's memory. */
    private static final int WIDEST_CELL = 10_000;

    private static final int PIECE = 32 << 10;

    private final Shell shell;
    private final StringBuilder held = new StringBuilder(256);

    public Page(Shell shell) {
        this.shell = shell;
    }

    /** Reads the width of a column; none is 0. */
    public static int parseWidth(String digits) {
        int width = digits.isEmpty() ? 0 : Texts.count(digits, 0);
        if (width > WIDEST_CELL) {
            throw new BadInputException("A column is at most %d wide. Ask for less.".formatted(WIDEST_CELL));
        }
        return width;
    }

    /** Adds text as it is, so it must be the caller's own or the command's. */
    public void text(String text) {
        held.append(text);
    }

    /**
     * Adds a value, which may be anyone's text.
     *
     * @param width in characters; 0 to neither pad nor cut
     * @param cutMark ends a value that was too long
     */
    public void cell(String value, int width, boolean alignRight, String cutMark) {
        String text = Texts.printable(value);
        int spare = width == 0 ? 0 : width - text.codePointCount(0, text.length());
        if (spare < 0) {
            held.append(text, 0, text.offsetByCodePoints(0, width - cutMark.length()))
                    .append(cutMark);
        } else if (alignRight) {
            held.repeat(' ', spare).append(text);
        } else {
            held.append(text).repeat(' ', spare);
        }
        if (held.length() >= PIECE) {
            send();
        }
    }

    public void endLine() {
        held.append('\n');
    }

    public void line(String text) {
        text(text);
        endLine();
    }

    /** Lists words four to a line, as the options that name fields and states do. */
    public void grid(List<String> words) {
        for (int i = 0; i < words.size(); i++) {
            boolean last = i % 4 == 3 || i == words.size() - 1;
            cell(words.get(i), Math.max(19, words.get(i).length()), false, "");
            text(last ? "\n" : " ");
        }
    }

    public void send() {
        if (!held.isEmpty()) {
            shell.print(held);
            held.setLength(0);
        }
    }
}
