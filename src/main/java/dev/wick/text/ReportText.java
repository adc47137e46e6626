package dev.wick.text;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Catalogue;
import dev.wick.base.Phrase;
import dev.wick.protocol.Answer;
import dev.wick.protocol.Entry;
import dev.wick.protocol.Reminder;
import dev.wick.protocol.Report;
import dev.wick.protocol.Usage;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Puts a {@link Report} into plain words. */
public final class ReportText {
    /** A line of a table. {@code whole} is what the tokens are a share of, or -1. */
    private record Row(String label, long tokens, long whole) {
        Row(String label, long tokens) {
            this(label, tokens, -1);
        }
    }

    private final Catalogue language;

    private ReportText(Catalogue language) {
        this.language = language;
    }

    public static String of(Report report, Catalogue language) {
        return new ReportText(language).text(report);
    }

    public static String servers(List<Report.Server> servers, Catalogue language) {
        return each(
                servers,
                server -> (server.name() + ": " + language.text(state(server)) + "\n"
                                + server.log().indent(2))
                        .stripTrailing(),
                "\n\n");
    }

    private String text(Report report) {
        if (report instanceof Report.Cost cost) {
            return cost(cost.usage(), cost.knownDollars());
        } else if (report instanceof Report.Context context) {
            return context(context);
        } else if (report instanceof Report.Exchange exchange) {
            return or(exchange.text(), phrase("No request has been sent since wick started."));
        } else if (report instanceof Report.Memory memory) {
            return memory(memory);
        } else if (report instanceof Report.Permissions permissions) {
            return permissions(permissions);
        } else if (report instanceof Report.Audit audit) {
            return or(each(audit.decisions(), this::decision, "\n"), phrase("No tool has been called yet."));
        } else if (report instanceof Report.Reminders all) {
            return all.reminders().isEmpty()
                    ? language.tr("There is no reminder. Ask for one, as in \"check the build in ten minutes\".")
                    : each(all.reminders(), this::reminder, "\n") + "\n\n"
                            + language.tr("To cancel one, write /reminders cancel N.");
        } else if (report instanceof Report.Models models) {
            return (String.join("\n", models.names()) + "\n\n" + language.text(models.failure())).strip();
        } else if (report instanceof Report.Processes all) {
            return or(
                    each(all.processes(), this::process, "\n\n"),
                    phrase("No background process has been started in this run of wick."));
        } else if (report instanceof Report.Servers all) {
            return all.servers().isEmpty()
                    ? language.tr("There is no MCP server. To add one, run wick mcp add in a shell.")
                    : servers(all.servers(), language) + "\n\n"
                            + language.tr("/mcp restart NAME starts one again, and /mcp login NAME signs you in.");
        } else if (report instanceof Report.Changes changes) {
            return or(changes.diff().text(language), phrase("The agent has changed no file."));
        } else if (report instanceof Report.Unreviewed review) {
            return or(
                    review.diff().text(language),
                    phrase("There is nothing to review. /diff shows all that the agent has changed."));
        }
        return language.text(((Report.Text) report).text());
    }

    private String process(Report.Background process) {
        return process.name() + ": " + language.text(process.state()) + "\n$ " + process.command() + "\n"
                + process.output();
    }

    private static Phrase state(Report.Server server) {
        if (!server.failure().isEmpty()) {
            return phrase("failed: {0}", server.failure());
        }
        if (server.revision().isEmpty()) {
            return phrase("starting");
        }
        return phrase(
                "ready, {0}, {1} (MCP {2})",
                Phrase.count(server.tools(), "{0} tool", "{0} tools"),
                Phrase.count(server.prompts(), "{0} prompt", "{0} prompts"),
                server.revision());
    }

    private String reminder(Reminder reminder) {
        Phrase wait = Figures.span((reminder.due() - System.currentTimeMillis()) / 1000);
        Phrase line = reminder.repeatSeconds() == 0
                ? phrase("in {0}: {1}", wait, reminder.text())
                : phrase("in {0}, then every {1}: {2}", wait, Figures.span(reminder.repeatSeconds()), reminder.text());
        return reminder.number() + "  " + language.text(line);
    }

    private String cost(Usage usage, double knownDollars) {
        Optional<String> cost = Figures.exactCost(usage, language);
        String table = table(List.of(
                new Row(language.tr("input"), usage.input()),
                new Row("  " + language.tr("read from cache"), usage.cacheRead(), usage.input()),
                new Row("  " + language.tr("written to cache"), usage.cacheWrite(), usage.input()),
                new Row(language.tr("output"), usage.output())));
        Phrase price = cost.isEmpty()
                ? phrase(
                        "The cost is unknown, because a model in this session has no known price. Give it one under \"models\" in config.json.")
                : phrase("Cost: {0} at list prices.", cost.get());
        if (cost.isEmpty() && knownDollars > 0) {
            price = Phrase.sentences(
                    price,
                    phrase("The other requests have cost {0}.", String.format(Locale.ROOT, "$%.4f", knownDollars)));
        }
        return language.tr("This session, in tokens") + "\n\n" + table + "\n" + language.text(price);
    }

    private String context(Report.Context context) {
        long estimate =
                context.shares().stream().mapToLong(Report.Share::tokens).sum();
        List<Row> window = List.of(
                new Row(language.tr("context window"), context.window()),
                new Row(language.tr("ceiling"), context.ceiling(), context.window()),
                new Row(language.tr("used"), context.used(), context.window()));
        List<Row> shares = context.shares().stream()
                .map(share -> new Row(language.text(label(share)), share.tokens(), estimate))
                .toList();
        Phrase next = Figures.cost(context.next(), language)
                .map(cost -> phrase("The next request costs about {0}, without its reply.", cost))
                .orElse(Phrase.NONE);
        return table(window)
                + language.text(Phrase.sentences(phrase("At the ceiling, old results are shortened."), next)) + "\n\n"
                + language.tr("What fills it, estimated") + "\n\n" + table(shares) + "\n"
                + language.tr("The system prompt") + "\n\n" + context.systemPrompt();
    }

    private static Phrase label(Report.Share share) {
        return switch (share.content()) {
            case SYSTEM_PROMPT -> phrase("system prompt");
            case TOOL_DEFINITIONS -> phrase("tool definitions");
            case SUMMARY -> phrase("summary");
            case MESSAGES -> phrase("your messages");
            case REPLIES -> phrase("replies and calls");
            case THINKING -> phrase("thinking");
            case RESULTS -> share.tool().isEmpty() ? phrase("tool results") : phrase("results of {0}", share.tool());
        };
    }

    private String memory(Report.Memory memory) {
        if (memory.file().isEmpty()) {
            return language.tr("Memory is off (--no-memory).");
        }
        return memory.notes().isEmpty()
                ? language.tr("Nothing is saved yet. Ask wick to remember something.")
                : memory.notes() + "\n\n"
                        + language.tr("/memory forget KEY removes a note. The notes are kept in {0}.", memory.file());
    }

    /** "allow", "ask" and "deny" are the keys in config.json, so they are not translated. */
    private String permissions(Report.Permissions rules) {
        String numbered = IntStream.range(0, rules.remembered().size())
                .mapToObj(i -> (i + 1) + "  allow  " + rules.remembered().get(i) + "\n")
                .collect(Collectors.joining());
        String fixed = each(rules.deny(), rule -> "deny   " + rule + "\n", "")
                + each(rules.ask(), rule -> "ask    " + rule + "\n", "")
                + each(rules.allow(), rule -> "allow  " + rule + "\n", "");
        Phrase advice = numbered.isEmpty()
                ? phrase("There are no rules. To save one, press s at a dialog.")
                : phrase("To remove one, write /permissions remove N.");
        return language.tr("Remembered for this folder") + "\n" + numbered + language.text(advice) + "\n\n"
                + language.tr("From your config.json and the project's") + "\n"
                + or(fixed, phrase("There are no rules."));
    }

    private String decision(Report.Decision decision) {
        List<Phrase> lines = new ArrayList<>();
        if (!decision.approvedBy().isEmpty()) {
            lines.add(phrase("approved by: {0}", decision.approvedBy()));
        } else if (!decision.whyNotRun().isEmpty()) {
            lines.add(phrase("did not run: {0}", decision.whyNotRun()));
        }
        for (Answer answer : decision.answers()) {
            lines.add(phrase(
                    "answer: {0}, from {1}",
                    answer.choice().label(), answer.source().label()));
        }
        String who = decision.agent().equals(Entry.MAIN_AGENT) ? "" : decision.agent() + ": ";
        String subject = language.text(decision.subject()).replace("\n", " ↵ ");
        String what = decision.tool().isEmpty() ? language.tr("asked: {0}", subject) : decision.tool() + " " + subject;
        return String.format(Locale.ROOT, "%tT ", decision.time()) + who + what + "\n  "
                + or(language.text(Phrase.join("\n  ", lines)), phrase("waiting"));
    }

    /** The labels' column is as wide as the widest of them. */
    private static String table(List<Row> rows) {
        int column =
                rows.stream().mapToInt(row -> Cells.width(row.label())).max().orElse(0);
        StringBuilder text = new StringBuilder();
        for (Row row : rows) {
            text.append(row.label())
                    .append(" ".repeat(column - Cells.width(row.label())))
                    .append(String.format(Locale.ROOT, " %,10d", row.tokens()));
            if (row.whole() >= 0) {
                text.append(String.format(Locale.ROOT, " %3d%%", 100 * row.tokens() / Math.max(1, row.whole())));
            }
            text.append('\n');
        }
        return text.toString();
    }

    private static <T> String each(List<T> items, Function<T, String> words, String separator) {
        return items.stream().map(words).collect(Collectors.joining(separator));
    }

    private String or(String text, Phrase ifEmpty) {
        return text.isEmpty() ? language.text(ifEmpty) : text;
    }
}
