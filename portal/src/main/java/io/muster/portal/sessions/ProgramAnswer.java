package io.muster.portal.sessions;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.util.ArrayList;
import java.util.List;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpParser;
import org.eclipse.jetty.http.HttpVersion;
import org.eclipse.jetty.util.BufferUtil;

/** Reads one HTTP response with Jetty's parser. Each callback that returns true makes the parser pause. */
final class ProgramAnswer implements HttpParser.ResponseHandler {
    private static final int LARGEST_HEAD = 8 << 10;

    private final ReadableByteChannel program;
    private final HttpParser parser = new HttpParser(this, LARGEST_HEAD);
    private final ByteBuffer buffer = ByteBuffer.allocate(64 << 10).flip();
    private final List<HttpField> headers = new ArrayList<>();
    private ByteBuffer piece = BufferUtil.EMPTY_BUFFER;
    private int status;
    private boolean headRead;
    private boolean complete;
    private boolean broken;

    ProgramAnswer(ReadableByteChannel program, boolean headOnly) {
        this.program = program;
        parser.setHeadResponse(headOnly);
    }

    void readHead() throws IOException {
        while (!headRead) {
            advance();
        }
    }

    int status() {
        return status;
    }

    List<HttpField> headers() {
        return headers;
    }

    /** What has arrived beyond the head. */
    ByteBuffer unread() {
        return buffer;
    }

    /** Each piece is sent as it comes, since the body may be a stream of events. */
    void transferBodyTo(OutputStream out) throws IOException {
        while (!complete) {
            advance();
            if (piece.hasRemaining()) {
                BufferUtil.writeTo(piece, out);
                out.flush();
            }
        }
    }

    private void advance() throws IOException {
        piece = BufferUtil.EMPTY_BUFFER;
        if (parser.parseNext(buffer)) {
            return;
        }
        if (broken || parser.isAtEOF()) {
            throw new IOException("its program gave no whole answer in HTTP");
        }
        if (program.read(buffer.compact()) < 0) {
            parser.atEOF();
        }
        buffer.flip();
    }

    @Override
    public void startResponse(HttpVersion version, int code, String reason) {
        status = code;
    }

    @Override
    public void parsedHeader(HttpField field) {
        headers.add(field);
    }

    @Override
    public boolean headerComplete() {
        headRead = true;
        return true;
    }

    @Override
    public boolean content(ByteBuffer content) {
        piece = content;
        return true;
    }

    @Override
    public boolean contentComplete() {
        return false;
    }

    @Override
    public boolean messageComplete() {
        complete = true;
        return true;
    }

    @Override
    public void earlyEOF() {
        broken = true;
    }

    @Override
    public void badMessage(org.eclipse.jetty.http.HttpException failure) {
        broken = true;
    }
}
