package dev.wick.front.chat;

import static java.util.stream.Collectors.joining;

import dev.wick.text.Inlines;
import dev.wick.text.Line;
import dev.wick.text.Markdown;
import dev.wick.text.Role;
import dev.wick.text.Sanitizer;
import dev.wick.text.Style;
import dev.wick.text.Tables;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.commonmark.ext.gfm.tables.TableBlock;
import org.commonmark.node.BlockQuote;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.Heading;
import org.commonmark.node.HtmlBlock;
import org.commonmark.node.IndentedCodeBlock;
import org.commonmark.node.LinkReferenceDefinition;
import org.commonmark.node.ListBlock;
import org.commonmark.node.Node;
import org.commonmark.node.OrderedList;
import org.commonmark.node.ThematicBreak;

/** Turns a model's Markdown into what a chat can show. HTML in it stays text, and no link hides its address. */
public final class ChatMarkdown {
    /** About what a phone shows of fixed-width text. */
    private static final int TABLE_CELLS = 40;

    private static final Map<RichText.Mark, Integer> ATTRIBUTES = Map.of(
            RichText.Mark.BOLD, Style.BOLD, RichText.Mark.ITALIC, Style.ITALIC, RichText.Mark.STRIKE, Style.STRIKE);

    private ChatMarkdown() {}

    public static RichText render(String source) {
        try {
            return blocks(Markdown.parse(source), "\n\n", "");
        } catch (StackOverflowError absurdNesting) {
            return RichText.of(Sanitizer.clean(source));
        }
    }

    private static RichText blocks(Node parent, String gap, String indent) {
        return RichText.join(
                gap,
                Markdown.children(parent).stream()
                        .map(child -> block(child, indent))
                        .toList());
    }

    private static RichText block(Node node, String indent) {
        if (node instanceof ListBlock) {
            return list(node, indent);
        }
        if (node instanceof BlockQuote) {
            return RichText.of("│ ").plus("", blocks(node, "\n│ ", indent));
        }
        if (node instanceof FencedCodeBlock code) {
            return RichText.code(
                    code.getLiteral().stripTrailing(), code.getInfo().split(" ", 2)[0]);
        }
        if (node instanceof IndentedCodeBlock code) {
            return RichText.code(code.getLiteral().stripTrailing(), "");
        }
        if (node instanceof TableBlock) {
            return RichText.code(
                    Tables.render(node, TABLE_CELLS).stream()
                            .map(line -> line.text().stripTrailing())
                            .collect(joining("\n")),
                    "");
        }
        if (node instanceof ThematicBreak) {
            return RichText.of("───");
        }
        if (node instanceof HtmlBlock html) {
            return RichText.of(html.getLiteral());
        }
        if (node instanceof LinkReferenceDefinition link) {
            return RichText.of("[" + link.getLabel() + "]: " + link.getDestination());
        }
        return RichText.join(
                "\n",
                Inlines.spans(node, node instanceof Heading ? Role.TEXT.bold() : Role.TEXT.style()).stream()
                        .map(line -> RichText.join(
                                "", line.stream().map(ChatMarkdown::styled).toList()))
                        .toList());
    }

    private static RichText list(Node list, String indent) {
        List<RichText> items = new ArrayList<>();
        int number =
                list instanceof OrderedList ordered ? Objects.requireNonNullElse(ordered.getMarkerStartNumber(), 1) : 0;
        for (Node item : Markdown.children(list)) {
            String marker = list instanceof OrderedList ? number++ + ". " : "• ";
            items.add(RichText.of(indent + marker).plus("", blocks(item, "\n", indent + "    ")));
        }
        return RichText.join("\n", items);
    }

    /** Telegram allows no other formatting on code. */
    private static RichText styled(Line.Span span) {
        if (span.style().role() == Role.CODE) {
            return RichText.of(span.text(), RichText.Mark.CODE);
        }
        return RichText.of(
                span.text(),
                Stream.of(RichText.Mark.values())
                        .filter(mark -> (span.style().attributes() & ATTRIBUTES.getOrDefault(mark, 0)) != 0)
                        .toArray(RichText.Mark[]::new));
    }
}
