package io.muster.portal.sessions;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.muster.core.api.JobView;
import io.muster.portal.origin.ContentDoor;
import io.muster.portal.origin.Origins;
import io.muster.portal.web.Visit;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import java.util.Collections;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpStatus;

/** Passes one request to a session's program, on a connection of its own, and streams the answer back. */
final class Proxy {
    private static final int PIECE = 64 << 10;

    private final Visit visit;
    private final HttpServletRequest request;
    private final Mount mount;
    private final String base;
    private final boolean upgrading;

    private Proxy(Visit visit, Mount mount, String base) {
        this.visit = visit;
        this.mount = mount;
        this.base = base;
        request = visit.http().req();
        upgrading = "websocket".equalsIgnoreCase(request.getHeader("Upgrade"));
    }

    static void pass(Visit visit, Mount mount) throws IOException {
        JobView view = OwnSession.named(visit);
        var proxy = new Proxy(visit, mount, mount.base(view.job().id()));
        if (!proxy.request.getRequestURI().startsWith(proxy.base)) {
            visit.redirect(proxy.base);
            return;
        }
        ByteChannel program = OwnSession.connect(visit, view);
        boolean kept = false;
        try {
            proxy.ask(program);
            kept = proxy.answer(program);
        } finally {
            if (!kept) {
                program.close();
            }
        }
    }

    private void ask(ByteChannel program) throws IOException {
        boolean chunked = request.getHeader("Transfer-Encoding") != null;
        boolean heard = offer(program, head(chunked).getBytes(ISO_8859_1));
        InputStream body = request.getInputStream();
        for (boolean more = !upgrading; more && heard; ) {
            byte[] piece = body.readNBytes(PIECE);
            more = piece.length > 0;
            heard = chunked
                    ? offer(program, "%x\r\n".formatted(piece.length).getBytes(ISO_8859_1), piece, new byte[] {
                        '\r', '\n'
                    })
                    : offer(program, piece);
        }
    }

    /** A program that has stopped listening may have answered already. */
    private static boolean offer(ByteChannel program, byte[]... pieces) {
        try {
            for (byte[] piece : pieces) {
                program.write(ByteBuffer.wrap(piece));
            }
            return true;
        } catch (IOException _) {
            return false;
        }
    }

    private String head(boolean chunked) {
        String path = request.getRequestURI().substring(mount == Mount.STRIPPED ? base.length() - 1 : 0);
        String query = request.getQueryString() == null ? "" : "?" + request.getQueryString();
        var head = new StringBuilder("%s %s%s HTTP/1.1\r\n".formatted(request.getMethod(), path, query));
        for (String name : Collections.list(request.getHeaderNames())) {
            for (String value : Collections.list(request.getHeaders(name))) {
                ProxyHeaders.toProgram(name, value).ifPresent(kept -> head.append(name + ": " + kept + "\r\n"));
            }
        }
        return head.append("X-Forwarded-Proto: "
                        + URI.create(Origins.content(visit)).getScheme() + "\r\n")
                .append("X-Forwarded-Prefix: " + base.substring(0, base.length() - 1) + "\r\n")
                .append(chunked ? "Transfer-Encoding: chunked\r\n" : "")
                .append(upgrading ? "Connection: Upgrade\r\nUpgrade: websocket\r\n\r\n" : "Connection: close\r\n\r\n")
                .toString();
    }

    /** True if the connection lives on as a WebSocket. */
    private boolean answer(ByteChannel program) throws IOException {
        var answer = new ProgramAnswer(program, request.getMethod().equals("HEAD"));
        try {
            answer.readHead();
        } catch (IOException e) {
            throw OwnSession.unreachable(String.valueOf(e.getMessage()));
        }
        boolean switching = answer.status() == HttpStatus.SWITCHING_PROTOCOLS_101;
        if (switching && !upgrading) {
            throw OwnSession.unreachable("its program switched protocols unasked");
        }
        HttpServletResponse response = visit.http().res();
        response.reset();
        response.setStatus(answer.status());
        for (HttpField field : answer.headers()) {
            ProxyHeaders.toBrowser(field.getName(), field.getValue(), mount, base)
                    .ifPresent(kept -> response.addHeader(field.getName(), kept));
        }
        response.addHeader("Content-Security-Policy", "frame-ancestors 'self'");
        response.setHeader("Cross-Origin-Resource-Policy", "same-origin");
        if (switching) {
            response.setHeader("Connection", "Upgrade");
            response.setHeader("Upgrade", "websocket");
            Splice.takeOver(request, program, answer.unread(), ContentDoor.stillLoggedIn(visit));
        } else {
            response.flushBuffer();
            answer.transferBodyTo(response.getOutputStream());
        }
        return switching;
    }
}
