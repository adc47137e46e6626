package dev.wick.base;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.cli.GrammarTest;
import dev.wick.front.common.SlashCommands;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.commonmark.ext.gfm.tables.TablesExtension;
import org.commonmark.node.BlockQuote;
import org.commonmark.node.Code;
import org.commonmark.node.Heading;
import org.commonmark.node.Link;
import org.commonmark.node.Node;
import org.commonmark.node.Paragraph;
import org.commonmark.node.SoftLineBreak;
import org.commonmark.node.Text;
import org.commonmark.parser.Parser;
import org.junit.jupiter.api.Test;

/** Holds the README and the pages under docs/ to each other and to the source. */
class ManualTest {
    private static final Parser MARKDOWN =
            Parser.builder().extensions(List.of(TablesExtension.create())).build();
    private static final Pattern PICTURE = Pattern.compile("<img src=\"([^\"]+)\"");

    @Test
    void everyRelativeLinkLeadsToAFileAndAHeading() throws IOException {
        List<String> broken = new ArrayList<>();
        for (Path page : pages()) {
            for (String link : links(page)) {
                if (!resolves(page, link)) {
                    broken.add(page + ": " + link);
                }
            }
        }
        assertThat(broken).isEmpty();
    }

    @Test
    void everyCommandOfTheScreenAndEveryOptionIsInTheManual() throws IOException {
        assertThat(Files.readString(Path.of("docs/screen.md")))
                .contains(SlashCommands.in(SlashCommands.Place.SCREEN).stream()
                        .map(row -> "`/" + row.name())
                        .toList());
        String usage = Files.readString(Path.of("docs/usage.md"))
                + Files.readString(Path.of("docs/sessions.md"))
                + Files.readString(Path.of("docs/mcp.md"));
        assertThat(usage).contains(GrammarTest.optionNames());
    }

    @Test
    void theReadmeLinksToEveryPage() throws IOException {
        List<Path> linked = links(Path.of("README.md")).stream().map(Path::of).toList();
        assertThat(linked).containsAll(markdownIn("docs"));
    }

    /** A message is a quotation on that page, with "…" for each of its values. It may stop before the message does. */
    @Test
    void everyMessageInTroubleshootingIsOneThatWickShows() throws IOException {
        List<String> messages = new ArrayList<>();
        SourceTexts.ofWick().patterns.keySet().forEach(pattern -> messages.add(pattern.replaceAll("\\{\\d+}", "…")));
        String launcher = Files.readString(Path.of("src/main/sh/wick")).replaceAll("\\$\\{[^}]*}|\\$\\w+", "…");
        List<String> quoted = all(Path.of("docs/troubleshooting.md"), BlockQuote.class).stream()
                .flatMap(quote -> below(quote, Paragraph.class).stream())
                .map(ManualTest::text)
                .toList();

        assertThat(quoted).isNotEmpty();
        assertThat(quoted)
                .filteredOn(quote ->
                        !launcher.contains(quote) && messages.stream().noneMatch(message -> message.contains(quote)))
                .isEmpty();
    }

    private static boolean resolves(Path page, String link) throws IOException {
        String[] parts = link.split("#", 2);
        Path target = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]);
        if (!Files.exists(target)) {
            return false;
        }
        return parts.length == 1
                || all(target, Heading.class).stream().map(ManualTest::anchor).anyMatch(parts[1]::equals);
    }

    /** As GitHub makes it. */
    private static String anchor(Heading heading) {
        return text(heading)
                .toLowerCase(Locale.ROOT)
                .replaceAll("[^\\p{L}\\p{N} _-]", "")
                .replace(' ', '-');
    }

    private static List<String> links(Path page) throws IOException {
        return Stream.concat(
                        all(page, Link.class).stream().map(Link::getDestination),
                        PICTURE.matcher(Files.readString(page)).results().map(picture -> picture.group(1)))
                .filter(link -> !link.matches("https?://.*"))
                .toList();
    }

    private static List<Path> pages() throws IOException {
        List<Path> pages = new ArrayList<>(markdownIn("docs"));
        pages.add(Path.of("README.md"));
        return pages;
    }

    private static List<Path> markdownIn(String folder) throws IOException {
        try (Stream<Path> files = Files.walk(Path.of(folder))) {
            return files.filter(file -> file.toString().endsWith(".md"))
                    .sorted()
                    .toList();
        }
    }

    private static <T extends Node> List<T> all(Path page, Class<T> kind) throws IOException {
        return below(MARKDOWN.parse(Files.readString(page)), kind);
    }

    private static <T extends Node> List<T> below(Node parent, Class<T> kind) {
        List<T> found = new ArrayList<>();
        for (Node child = parent.getFirstChild(); child != null; child = child.getNext()) {
            if (kind.isInstance(child)) {
                found.add(kind.cast(child));
            }
            found.addAll(below(child, kind));
        }
        return found;
    }

    private static String text(Node parent) {
        StringBuilder text = new StringBuilder();
        for (Node node : below(parent, Node.class)) {
            if (node instanceof Text words) {
                text.append(words.getLiteral());
            } else if (node instanceof Code code) {
                text.append(code.getLiteral());
            } else if (node instanceof SoftLineBreak) {
                text.append(' ');
            }
        }
        return text.toString();
    }
}
