package io.muster.app.pcluster;

/** Ends a command with status 1. Its message is the JSON to print, to which no query applies. */
final class Refusal extends RuntimeException {
    Refusal(Reply reply) {
        super(reply.toString(), null, false, false);
    }

    Refusal(String message) {
        this(Reply.of("message", message));
    }
}
