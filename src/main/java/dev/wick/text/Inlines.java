package dev.wick.text;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.commonmark.ext.gfm.strikethrough.Strikethrough;
import org.commonmark.node.Code;
import org.commonmark.node.Delimited;
import org.commonmark.node.Emphasis;
import org.commonmark.node.HardLineBreak;
import org.commonmark.node.HtmlInline;
import org.commonmark.node.Image;
import org.commonmark.node.Link;
import org.commonmark.node.Node;
import org.commonmark.node.SoftLineBreak;
import org.commonmark.node.StrongEmphasis;
import org.commonmark.node.Text;

/** Styles the content of a Markdown paragraph. Line breaks stay where the model put them, as in a chat. */
public final class Inlines {
    /** CommonMark leaves {@code **注意：**这里} unstyled, because no space follows the closing stars. */
    private static final Pattern CJK_BOLD =
            Pattern.compile("\\*\\*([^*]{0,200}[\\u3000-\\u9fff\\uff00-\\uffef”][^*]{0,200})\\*\\*");

    private final List<List<Line.Span>> lines = new ArrayList<>();
    private final List<Line.Span> spans = new ArrayList<>();

    private Inlines() {}

    static List<Line> wrapped(Node block, Style style, int width) {
        List<Line> wrapped = new ArrayList<>();
        for (List<Line.Span> line : spans(block, style)) {
            wrapped.addAll(Wrapper.words(Line.of(line), width));
        }
        return wrapped;
    }

    static List<Line> lines(Node block, Style style) {
        return spans(block, style).stream().map(Line::of).toList();
    }

    /** The spans of each line, with their text as it was parsed: not yet fit for a terminal. */
    public static List<List<Line.Span>> spans(Node block, Style style) {
        Inlines inlines = new Inlines();
        inlines.addChildren(block, style);
        inlines.endLine();
        return inlines.lines;
    }

    private void addChildren(Node parent, Style style) {
        for (Node child : Markdown.children(parent)) {
            add(child, style);
        }
    }

    private void add(Node node, Style style) {
        if (node instanceof Text text) {
            addText(text.getLiteral(), style);
        } else if (node instanceof Code code) {
            spans.add(new Line.Span(code.getLiteral(), style.as(Role.CODE)));
        } else if (node instanceof SoftLineBreak || node instanceof HardLineBreak) {
            endLine();
        } else if (node instanceof HtmlInline html) {
            if (html.getLiteral().matches("<br ?/?>")) {
                endLine();
            } else {
                spans.add(new Line.Span(html.getLiteral(), style));
            }
        } else if (node instanceof Link link) {
            addLink(node, link.getDestination(), style);
        } else if (node instanceof Image image) {
            addLink(node, image.getDestination(), style);
        } else if (node instanceof Delimited delimited && isCode(node, delimited.getOpeningDelimiter())) {
            spans.add(new Line.Span(delimited.getOpeningDelimiter(), style));
            addChildren(node, style);
            spans.add(new Line.Span(delimited.getClosingDelimiter(), style));
        } else {
            addChildren(node, style.with(attributeOf(node)));
        }
    }

    private static int attributeOf(Node node) {
        if (node instanceof StrongEmphasis) {
            return Style.BOLD;
        }
        if (node instanceof Emphasis) {
            return Style.ITALIC;
        }
        return node instanceof Strikethrough ? Style.STRIKE : 0;
    }

    /** To CommonMark, {@code __init__.py} and {@code 2*3*4} hold emphasis. From a coding agent they do not. */
    private static boolean isCode(Node emphasis, String delimiter) {
        boolean oneWord = emphasis.getFirstChild() instanceof Text text
                && text.getLiteral().matches("\\w+");
        boolean afterWord = emphasis.getPrevious() instanceof Text before
                && before.getLiteral().matches("(?s).*[\\w)]");
        return (delimiter.equals("__") && oneWord) || (delimiter.equals("*") && afterWord);
    }

    private void addText(String text, Style style) {
        int done = 0;
        for (Matcher bold = CJK_BOLD.matcher(text); bold.find(); done = bold.end()) {
            spans.add(new Line.Span(text.substring(done, bold.start()), style));
            spans.add(new Line.Span(bold.group(1), style.with(Style.BOLD)));
        }
        spans.add(new Line.Span(text.substring(done), style));
    }

    /** The address is always shown: a label must not hide where a link leads. */
    private void addLink(Node link, String address, Style style) {
        addChildren(link, style.as(Role.LINK));
        if (!(link.getFirstChild() instanceof Text label && label.getLiteral().equals(address))) {
            spans.add(new Line.Span(" (" + address + ")", Role.MUTED.style()));
        }
    }

    private void endLine() {
        lines.add(List.copyOf(spans));
        spans.clear();
    }
}
