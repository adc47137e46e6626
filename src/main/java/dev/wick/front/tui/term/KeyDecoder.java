package dev.wick.front.tui.term;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.googlecode.lanterna.input.KeyStroke;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CodingErrorAction;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns bytes into keys, the same however a link splits or joins them. Only a lone Esc depends on time. */
final class KeyDecoder {
    /** How long an ESC waits for the rest of an arrow key. */
    static final long ESCAPE_WAIT = 250;

    /** After this gap, ESC and a letter are two keys rather than Alt and the letter. */
    private static final long ALT_WAIT = 60;

    /** The rest of a longer paste is dropped. Even with its CRLFs halved, it is too long for the editor, which says so. */
    static final int MAX_PASTE_CHARS = 9_000_000;

    private static final long SEQUENCE_WAIT = 3000;
    private static final int MAX_SEQUENCE = 64;
    private static final char ESC = 0x1B;
    private static final String PASTE_END = ESC + "[201~";
    /** The Linux console sends this and a letter for F1 to F5. */
    private static final String CONSOLE_FUNCTION_KEY = "[[";

    private static final String COLOUR_START = "]11;";

    private enum State {
        GROUND,
        ESCAPE,
        SEQUENCE,
        PASTE,
        /** In the terminal's answer about its background. */
        COLOUR,
        /** After the ESC that ends that answer, which a backslash follows. */
        COLOUR_END
    }

    private final CharsetDecoder utf8 = UTF_8.newDecoder().onMalformedInput(CodingErrorAction.REPLACE);
    private final StringBuilder pending = new StringBuilder();
    private final List<KeyStroke> keys = new ArrayList<>();
    private ByteBuffer partialCharacter = ByteBuffer.allocate(0);
    private State state = State.GROUND;
    private long lastInput;
    private Background background = Background.UNKNOWN;
    /** Whether the last key was an ESC that timed out, so that its sequence may yet follow. */
    private boolean escapeTimedOut;

    List<KeyStroke> feed(byte[] bytes, long now) {
        ByteBuffer input = ByteBuffer.allocate(partialCharacter.remaining() + bytes.length)
                .put(partialCharacter)
                .put(bytes)
                .flip();
        CharBuffer decoded = CharBuffer.allocate(input.remaining());
        utf8.decode(input, decoded, false);
        partialCharacter = input;
        String text = decoded.flip().toString();
        boolean continuesEscape = text.startsWith("[") || text.startsWith("O") || text.startsWith("]");
        if (state == State.ESCAPE && now - lastInput > ALT_WAIT && !continuesEscape) {
            add(KeyCodes.ascii(ESC, 0, lastInput));
        } else if (escapeTimedOut
                && now - lastInput < SEQUENCE_WAIT
                && text.matches("(?s)(\\[[A-DHFZ]|O[A-D]|]11|\\[[\\d;]+[~A-DR]).*")) {
            state = State.ESCAPE;
        }
        if (state == State.PASTE && text.equals("\003") && now - lastInput > ESCAPE_WAIT) {
            endPaste(); // the way out, should the end of a paste never come
            text = "";
        }
        escapeTimedOut = false;
        lastInput = now;
        text.codePoints().forEach(this::accept);
        return drain();
    }

    /** When {@link #expire} has something to do; {@link Long#MAX_VALUE} if never. */
    long deadline() {
        return switch (state) {
            case ESCAPE -> lastInput + ESCAPE_WAIT;
            case SEQUENCE -> lastInput + SEQUENCE_WAIT;
            case GROUND, PASTE, COLOUR, COLOUR_END ->
                Long.MAX_VALUE; // however long a link stalls, the rest of a paste is still paste
        };
    }

    boolean isMidKey() {
        boolean inColour = state == State.COLOUR || state == State.COLOUR_END;
        return (state != State.GROUND && !inColour) || partialCharacter.hasRemaining();
    }

    Background background() {
        return background;
    }

    /** Gives up waiting for the rest of a sequence. */
    List<KeyStroke> expire() {
        if (state == State.ESCAPE) {
            add(KeyCodes.ascii(ESC, 0, lastInput));
            escapeTimedOut = true;
        }
        state = State.GROUND;
        return drain();
    }

    private void accept(int c) {
        switch (state) {
            case GROUND -> {
                if (c == ESC) {
                    state = State.ESCAPE;
                } else if (c < ' ' || c == 0x7F) {
                    add(KeyCodes.ascii(c, 0, lastInput));
                } else {
                    add(Keys.typed(c, lastInput));
                }
            }
            case ESCAPE -> afterEscape(c);
            case SEQUENCE -> inSequence(c);
            case COLOUR -> inColour(c);
            case COLOUR_END -> {
                state = c == '\\' ? State.GROUND : State.ESCAPE;
                if (c != '\\') {
                    accept(c);
                }
            }
            case PASTE -> {
                pending.appendCodePoint(c);
                if (pending.length() > MAX_PASTE_CHARS + PASTE_END.length()) {
                    pending.delete(MAX_PASTE_CHARS, pending.length() - PASTE_END.length());
                }
                if (c == '~' && pending.indexOf(PASTE_END, pending.length() - PASTE_END.length()) >= 0) {
                    pending.setLength(pending.length() - PASTE_END.length());
                    endPaste();
                }
            }
        }
    }

    private void afterEscape(int c) {
        if (c == ']') {
            pending.setLength(0);
            pending.append(']');
            state = State.COLOUR;
        } else if (c == '[' || c == 'O') {
            pending.setLength(0);
            pending.appendCodePoint(c);
            state = State.SEQUENCE;
        } else if (c == ESC || c > 0x7F) {
            add(KeyCodes.ascii(ESC, 0, lastInput));
            accept(c);
        } else {
            add(KeyCodes.ascii(c, Keys.Timed.ALT, lastInput));
        }
    }

    /** It has no time limit, since a stalled link must not turn the rest into text. What cannot be a part of it ends it. */
    private void inColour(int c) {
        if (pending.length() < COLOUR_START.length()) {
            if (c == COLOUR_START.charAt(pending.length())) {
                pending.append((char) c);
            } else {
                state = State.GROUND; // it was Alt+], and then typing
                pending.substring(1).chars().forEach(this::accept);
                accept(c);
            }
        } else if (c == ESC || c == '\007') {
            background = Background.of(pending.substring(COLOUR_START.length()));
            state = c == ESC ? State.COLOUR_END : State.GROUND;
        } else if (pending.length() < MAX_SEQUENCE && "rg:/#0123456789abcdefABCDEF".indexOf(c) >= 0) {
            pending.append((char) c);
        } else {
            state = State.GROUND;
            accept(c);
        }
    }

    private void inSequence(int c) {
        if (c < ' ' || c > '~') {
            state = State.GROUND;
            accept(c);
        } else if (pending.length() > MAX_SEQUENCE) {
            state = c >= '@' ? State.GROUND : State.SEQUENCE;
        } else if (pending.appendCodePoint(c).toString().equals("[200~")) {
            pending.setLength(0);
            state = State.PASTE;
        } else if (c >= '@' && !pending.toString().equals(CONSOLE_FUNCTION_KEY)) {
            add(pending.indexOf(CONSOLE_FUNCTION_KEY) == 0 ? null : KeyCodes.sequence(pending.toString(), lastInput));
        }
    }

    private void endPaste() {
        add(Keys.pasted(pending, lastInput));
        pending.setLength(0);
        pending.trimToSize();
    }

    /** Null stands for an unknown key, which is dropped. */
    private void add(@Nullable KeyStroke key) {
        if (key != null) {
            keys.add(key);
        }
        state = State.GROUND;
    }

    private List<KeyStroke> drain() {
        List<KeyStroke> drained = List.copyOf(keys);
        keys.clear();
        return drained;
    }
}
