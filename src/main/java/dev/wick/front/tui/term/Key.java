package dev.wick.front.tui.term;

/** One unit of input, and when its bytes arrived, in {@link Terminal#now} milliseconds. */
public record Key(Kind kind, String text, long time) {
    public enum Kind {
        /** One character that arrived alone. */
        TYPED,
        /** Text that was pasted or arrived in a burst. Its line ends are "\n". It never answers or submits. */
        PASTED,
        /** Any other key; the text is a name such as "enter", "ctrl+a" or "alt+left". */
        NAMED
    }

    public boolean is(String name) {
        return kind == Kind.NAMED && text.equals(name);
    }

    public boolean isText() {
        return kind != Kind.NAMED;
    }
}
