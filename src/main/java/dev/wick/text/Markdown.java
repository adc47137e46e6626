package dev.wick.text;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import org.commonmark.ext.gfm.strikethrough.StrikethroughExtension;
import org.commonmark.ext.gfm.tables.TableBlock;
import org.commonmark.ext.gfm.tables.TablesExtension;
import org.commonmark.node.AbstractVisitor;
import org.commonmark.node.BlockQuote;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.Heading;
import org.commonmark.node.HtmlBlock;
import org.commonmark.node.HtmlInline;
import org.commonmark.node.Image;
import org.commonmark.node.IndentedCodeBlock;
import org.commonmark.node.Link;
import org.commonmark.node.LinkReferenceDefinition;
import org.commonmark.node.ListBlock;
import org.commonmark.node.Node;
import org.commonmark.node.OrderedList;
import org.commonmark.node.Paragraph;
import org.commonmark.node.ThematicBreak;
import org.commonmark.parser.Parser;

/** Lays out Markdown blocks as lines, numbering the fenced code blocks. */
public final class Markdown {
    private static final int MAX_NESTING = 24;
    /** Nested blocks stop indenting when less than this is left. */
    private static final int MIN_WIDTH = 8;

    private static final Parser PARSER = Parser.builder()
            .maxOpenBlockParsers(MAX_NESTING)
            .extensions(List.of(TablesExtension.create(), StrikethroughExtension.create()))
            .build();

    private int codeBlocks;
    private boolean continuesCode;

    /** {@code continuesCode} says that the first code block is the rest of the last one already laid out. */
    Markdown(int codeBlocksBefore, boolean continuesCode) {
        this.codeBlocks = codeBlocksBefore;
        this.continuesCode = continuesCode;
    }

    /** The content of each fenced code block, in the order of their numbers. */
    public static List<String> codeIn(String source) {
        List<String> blocks = new ArrayList<>();
        try {
            PARSER.parse(source).accept(new AbstractVisitor() {
                @Override
                public void visit(FencedCodeBlock block) {
                    blocks.add(block.getLiteral());
                }
            });
        } catch (StackOverflowError absurdNesting) {
            return List.of(); // it is shown as plain text, with no numbered block
        }
        return blocks;
    }

    int codeBlocks() {
        return codeBlocks;
    }

    List<Line> render(String source, int width) {
        try {
            return blocks(parse(source), Role.TEXT.style(), width, false);
        } catch (StackOverflowError absurdNesting) {
            return Wrapper.paragraphs(source, Role.TEXT.style(), width);
        }
    }

    /** The syntax tree of {@code source}, without its control characters. */
    public static Node parse(String source) {
        return PARSER.parse(Sanitizer.clean(source));
    }

    public static List<Node> children(Node parent) {
        List<Node> children = new ArrayList<>();
        for (Node child = parent.getFirstChild(); child != null; child = child.getNext()) {
            children.add(child);
        }
        return children;
    }

    private List<Line> blocks(Node parent, Style style, int width, boolean tight) {
        List<Line> lines = new ArrayList<>();
        for (Node child : children(parent)) {
            if (!lines.isEmpty() && (!tight || child instanceof Paragraph)) {
                lines.add(Line.EMPTY);
            }
            lines.addAll(block(child, style, width));
        }
        return lines;
    }

    private List<Line> block(Node node, Style style, int width) {
        if (node instanceof Heading heading) {
            return Inlines.wrapped(
                    node, Role.HEADING.bold().with(heading.getLevel() == 1 ? Style.UNDERLINE : 0), width);
        }
        if (node instanceof ListBlock) {
            return list(node, style, width);
        }
        if (node instanceof BlockQuote) {
            Line bar = width < MIN_WIDTH ? Line.EMPTY : Line.of("│ ", Role.BORDER);
            return Wrapper.prefixed(bar, bar, blocks(node, style.as(Role.QUOTE), width - bar.width(), false));
        }
        if (node instanceof FencedCodeBlock code) {
            return fenced(code, width);
        }
        if (node instanceof IndentedCodeBlock code) {
            return code(code.getLiteral(), "", width);
        }
        if (node instanceof TableBlock) {
            return Tables.render(node, width);
        }
        if (node instanceof ThematicBreak) {
            return List.of(Line.of("─".repeat(Math.min(width, 24)), Role.BORDER));
        }
        if (node instanceof HtmlBlock html) {
            return Wrapper.paragraphs(html.getLiteral(), style, width);
        }
        if (node instanceof LinkReferenceDefinition link) {
            return Wrapper.words(
                    Line.of("[" + link.getLabel() + "]: ", Role.MUTED).plus(link.getDestination(), Role.LINK), width);
        }
        return Inlines.wrapped(node, style, width);
    }

    private List<Line> list(Node list, Style style, int width) {
        List<Line> lines = new ArrayList<>();
        int number =
                list instanceof OrderedList ordered ? Objects.requireNonNullElse(ordered.getMarkerStartNumber(), 1) : 0;
        for (Node item : children(list)) {
            Line marker = Line.of(list instanceof OrderedList ? number++ + ". " : "• ", Role.ACCENT);
            boolean indents = width - marker.width() >= MIN_WIDTH;
            List<Line> content = blocks(item, style, indents ? width - marker.width() : width, true);
            if (indents && !content.isEmpty()) {
                lines.addAll(Wrapper.hanging(marker, content));
            } else {
                lines.addAll(Wrapper.words(marker, width));
                lines.addAll(content);
            }
        }
        return lines;
    }

    private List<Line> fenced(FencedCodeBlock block, int width) {
        String language = block.getInfo().split(" ", 2)[0];
        List<Line> lines = new ArrayList<>();
        if (!continuesCode) {
            lines.add(Line.of("── ", Role.BORDER)
                    .plus((language + " #" + ++codeBlocks).strip(), Role.MUTED)
                    .truncated(width));
        }
        continuesCode = false;
        lines.addAll(code(block.getLiteral(), language, width));
        return lines;
    }

    /** Indented with spaces and given no border, so that the terminal's own selection copies it cleanly. It wraps as a diff does. */
    private static List<Line> code(String source, String language, int width) {
        Line indent = Line.spaces(width < MIN_WIDTH ? 0 : 2);
        Line further = width < MIN_WIDTH ? Line.EMPTY : Line.of(" ↳", Role.MUTED);
        Highlighter highlighter = Highlighter.of(language);
        List<Line> lines = new ArrayList<>();
        source.lines()
                .forEach(line -> lines.addAll(Wrapper.prefixed(
                        indent, further, Wrapper.code(highlighter.next(line), width - indent.width()))));
        return lines;
    }

    /** Whether it has no HTML, no picture and no link but to the web, and leaves no block of code open for what follows. */
    public static boolean isInert(String markdown) {
        Node document = PARSER.parse(markdown + "\n\nend");
        Deque<Node> open = new ArrayDeque<>(List.of(document));
        while (!open.isEmpty()) {
            Node node = open.pop();
            boolean isOddLink =
                    (node instanceof Link link && link.getDestination().matches("(?is)(?!https?:)[^/]*:.*"))
                            || node instanceof LinkReferenceDefinition;
            if (isOddLink || node instanceof HtmlBlock || node instanceof HtmlInline || node instanceof Image) {
                return false;
            }
            for (Node child = node.getFirstChild(); child != null; child = child.getNext()) {
                open.push(child);
            }
        }
        return document.getLastChild() instanceof Paragraph;
    }
}
