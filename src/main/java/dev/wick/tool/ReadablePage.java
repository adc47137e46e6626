package dev.wick.tool;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jsoup.nodes.TextNode;
import org.jsoup.select.NodeVisitor;
import org.jspecify.annotations.Nullable;

/** A web page as Markdown-like text: headings, lists, links and code, without scripts or navigation. */
final class ReadablePage implements NodeVisitor {
    private final StringBuilder text = new StringBuilder();
    private int inCode;

    private ReadablePage() {}

    /** A null {@code charset} leaves it to the page. */
    static String of(byte[] html, @Nullable Charset charset, String url) throws IOException {
        Document document = Jsoup.parse(new ByteArrayInputStream(html), charset == null ? null : charset.name(), url);
        document.select("script, style, noscript, template, svg, nav, [hidden]").remove();
        ReadablePage page = new ReadablePage();
        document.body().traverse(page);
        return (document.title() + "\n\n" + page.text.toString().strip()).strip();
    }

    @Override
    public void head(Node node, int depth) {
        if (node instanceof TextNode words) {
            boolean atLineStart = text.isEmpty() || Character.isWhitespace(text.charAt(text.length() - 1));
            text.append(
                    inCode > 0
                            ? words.getWholeText()
                            : atLineStart ? words.text().stripLeading() : words.text());
        } else if (node instanceof Element element) {
            breakAround(element);
            String tag = element.normalName();
            inCode += tag.equals("pre") ? 1 : 0;
            text.append(
                    tag.matches("h[1-6]")
                            ? "#".repeat(tag.charAt(1) - '0') + " "
                            : tag.equals("li") ? "- " : tag.equals("pre") ? "```\n" : tag.matches("t[dh]") ? "| " : "");
        }
    }

    @Override
    public void tail(Node node, int depth) {
        if (node instanceof Element element) {
            if (element.normalName().equals("pre")) {
                inCode--;
                text.append("\n```");
            } else if (element.normalName().equals("a")
                    && element.hasText()
                    && element.absUrl("href").startsWith("http")
                    && !element.attr("href").startsWith("#")) {
                text.append(" (").append(element.absUrl("href")).append(')');
            }
            breakAround(element);
        }
    }

    private void breakAround(Element element) {
        boolean cell = element.normalName().matches("t[dh]");
        if (!text.isEmpty()
                && text.charAt(text.length() - 1) != '\n'
                && (element.isBlock() || element.normalName().equals("br"))) {
            text.append(cell ? ' ' : '\n');
        }
    }
}
