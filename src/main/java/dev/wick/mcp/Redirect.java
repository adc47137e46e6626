package dev.wick.mcp;

import static dev.wick.base.Phrase.phrase;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wick.base.Cancellation;
import dev.wick.base.IoErrors;
import dev.wick.base.LineReader;
import dev.wick.base.Phrase;
import dev.wick.base.Threads;
import dev.wick.mcp.transport.McpException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import okhttp3.HttpUrl;

/** Waits for the address to which the browser is sent after a sign-in: on loopback or pasted, whichever comes first. */
final class Redirect implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(10);
    private static final int MAX_LINE_BYTES = 32 << 10;
    private static final int READ_MILLIS = 10_000;
    private static final int BACKLOG = 8;

    private final ServerSocket socket;
    private final String address;
    private final String state;
    private final SignIn.Person person;
    private final CompletableFuture<HttpUrl> first = new CompletableFuture<>();
    private final Cancellation over = new Cancellation();

    /** With a {@code port} of 0, any free one. A fixed one has the host that other agents' users have registered. */
    Redirect(int port, String state, SignIn.Person person) throws McpException {
        try {
            socket = new ServerSocket(port, BACKLOG, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}));
        } catch (IOException e) {
            throw new McpException(phrase(
                    "Cannot listen on port {0} ({1}). End the program that uses it, or change \"callbackPort\".",
                    port, IoErrors.describe(e)));
        }
        this.address = "http://" + (port == 0 ? "127.0.0.1" : "localhost") + ":" + socket.getLocalPort() + "/callback";
        this.state = state;
        this.person = person;
    }

    String address() {
        return address;
    }

    /** Returns an address whose query is the redirect's. Its state is that of this sign-in. */
    HttpUrl await(Cancellation cancellation) throws McpException {
        Threads.start("mcp sign-in", this::listen);
        Threads.start("mcp time limit", () -> {
            over.sleep(PATIENCE);
            over.cancel();
        });
        Cancellation.Registration onCancel = cancellation.onCancel(over::cancel);
        try (onCancel) {
            Optional<String> pasted = person.paste(
                    phrase(
                            "If the browser is on another device, its last page will not load. Copy that page's address, and paste it here."),
                    over);
            while (pasted.isPresent() && !take(pasted.get())) {
                pasted = person.paste(
                        phrase(
                                "That is not the answer to this sign-in. Paste the whole address of the browser's last page, which starts with {0}.",
                                address),
                        over);
            }
        }
        if (!first.isDone()) {
            throw new McpException(phrase(
                    "The sign-in was stopped, or was not finished in {0} minutes. Start it again.",
                    PATIENCE.toMinutes()));
        }
        return first.join();
    }

    @Override
    public void close() {
        over.cancel();
        try {
            socket.close();
        } catch (IOException e) {
            // It ends with the process.
        }
    }

    /** Takes a whole address or its query, which a narrow terminal may have broken into lines. */
    private boolean take(String text) {
        String query = text.substring(text.indexOf('?') + 1).replaceAll("[\\s\"'<>]", "");
        HttpUrl url = HttpUrl.get(address + "?" + query);
        boolean isAnswer = state.equals(url.queryParameter("state"))
                && (url.queryParameter("code") != null || url.queryParameter("error") != null);
        if (isAnswer) {
            first.complete(url);
        }
        return isAnswer;
    }

    /** A browser may open a connection and send nothing on it, so each has its own thread. */
    private void listen() {
        try {
            while (true) {
                Socket browser = socket.accept();
                Threads.start("mcp sign-in", () -> serve(browser));
            }
        } catch (IOException closed) {
            // The sign-in is over.
        }
    }

    private void serve(Socket browser) {
        try (browser) {
            browser.setSoTimeout(READ_MILLIS);
            LineReader lines = new LineReader(browser.getInputStream(), MAX_LINE_BYTES);
            String line = lines.next();
            String target = String.valueOf(line).replaceFirst("^GET (\\S+) [\\s\\S]*", "$1");
            while (line != null && !line.isBlank()) {
                line = lines.next(); // closing with headers unread would reset the connection
            }
            String page = take(target)
                    ? page("200 OK", phrase("wick has the answer. Close this page, and go back to the terminal."))
                    : page(
                            "400 Bad Request",
                            phrase("This is not the answer to the sign-in that wick is waiting for."));
            browser.getOutputStream().write(page.getBytes(UTF_8));
        } catch (IOException gone) {
            // The browser can try again, and the user can paste.
        }
        if (first.isDone()) {
            over.cancel();
        }
    }

    private String page(String status, Phrase text) {
        return "HTTP/1.1 " + status + "\r\nContent-Type: text/plain; charset=utf-8\r\nCache-Control: no-store\r\n"
                + "Connection: close\r\n\r\n" + person.words(text) + "\n";
    }
}
