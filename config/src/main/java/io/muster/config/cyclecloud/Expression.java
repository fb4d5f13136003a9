package io.muster.config.cyclecloud;

/** A formula over a template's parameters. A mistake in it is a {@code BadInputException}. */
@FunctionalInterface
interface Expression {
    Datum evaluate(Scope scope);

    /** What an expression can see, and who stops one that would run away. */
    interface Scope {
        boolean knows(String name);

        Datum valueOf(String name);

        /** Counts work, in characters handled, and throws once the whole template has done too much. */
        void spend(long work);
    }
}
