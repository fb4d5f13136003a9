package io.muster.controller;

import io.muster.protocol.Order;

/** The controller's end of one agent's stream. */
public interface AgentLink {
    /** Never blocks; an order for a stream that has broken is dropped. */
    void send(Order order);

    /** Ends the stream, upon which the agent connects again. */
    void close(String why);
}
