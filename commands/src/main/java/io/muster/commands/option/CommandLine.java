package io.muster.commands.option;

import java.util.List;

/** Words sorted into options and operands, each in the order given. */
public record CommandLine<T>(List<Given<T>> options, List<String> operands) {
    public boolean has(String name) {
        for (Given<T> given : options) {
            if (given.option().name().equals(name)) {
                return true;
            }
        }
        return false;
    }
}
