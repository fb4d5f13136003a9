package io.muster.cloud.head;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/**
 * A private place in the cloud's object store, through which a head and whoever manages it talk without either dialling
 * the other. The head reads and writes it with its own identity. Names are letters, digits, '.' and '-'.
 */
public interface Depot extends AutoCloseable {
    /** One line from which {@link Infrastructures#depot} opens it on the head. It holds no secret. */
    String address();

    void put(String name, byte[] content) throws IOException;

    /** For a file of some hundred megabytes. */
    void put(String name, Path file) throws IOException;

    /** Nothing if there is no such object. */
    Optional<byte[]> get(String name) throws IOException;

    /** Lets curl GET one object without credentials, for some hours. */
    Link download(String name);

    /** Likewise for a PUT. */
    Link upload(String name);

    @Override
    default void close() {}

    /** A signed URL, with the headers that its request needs. */
    record Link(String url, Map<String, String> headers) {}
}
