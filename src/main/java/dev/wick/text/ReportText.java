package dev.wick.text;

import dev.wick.base.Json;
import dev.wick.protocol.Answer;
import dev.wick.protocol.Entry;
import dev.wick.protocol.Reminder;
import dev.wick.protocol.Report;
import dev.wick.protocol.Usage;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Puts a {@link Report} into plain words. */
public final class ReportText {
    private ReportText() {}

    public static String of(Report report) {
        if (report instanceof Report.Cost cost) {
            return cost(cost.usage());
        } else if (report instanceof Report.Context context) {
            return context(context);
        } else if (report instanceof Report.Exchange exchange) {
            return or(exchange.text(), "No request has been sent since wick started.");
        } else if (report instanceof Report.Memory memory) {
            return memory(memory);
        } else if (report instanceof Report.Permissions permissions) {
            return permissions(permissions);
        } else if (report instanceof Report.Audit audit) {
            return or(each(audit.decisions(), ReportText::decision, "\n"), "No tool has been called yet.");
        } else if (report instanceof Report.Reminders all) {
            return all.reminders().isEmpty()
                    ? "There is no reminder. Ask for one, as in \"check the build in ten minutes\"."
                    : each(all.reminders(), ReportText::reminder, "\n") + "\n\n/reminders cancel N ends one.";
        } else if (report instanceof Report.Models models) {
            return (String.join("\n", models.names()) + "\n\n"
                            + models.failure().todo())
                    .strip();
        } else if (report instanceof Report.Processes all) {
            return or(
                    each(
                            all.processes(),
                            one -> one.name() + ": " + one.state().todo() + "\n$ " + one.command() + "\n"
                                    + one.output(),
                            "\n\n"),
                    "No background process has been started in this run of wick.");
        } else if (report instanceof Report.Servers all) {
            return all.servers().isEmpty()
                    ? "There is no MCP server. Add one with wick mcp add, in a shell."
                    : servers(all.servers())
                            + "\n\n/mcp restart NAME starts one again, and /mcp login NAME signs you in.";
        } else if (report instanceof Report.Changes changes) {
            return or(changes.diff().text(), "The agent has changed no file.");
        } else if (report instanceof Report.Unreviewed review) {
            return or(review.diff().text(), "There is nothing to review. /diff shows all that the agent has changed.");
        }
        return ((Report.Text) report).text().todo();
    }

    public static String servers(List<Report.Server> servers) {
        return each(
                servers,
                server -> (server.name() + ": " + state(server) + "\n"
                                + server.log().indent(2))
                        .stripTrailing(),
                "\n\n");
    }

    private static String state(Report.Server server) {
        if (!server.failure().isEmpty()) {
            return "failed: " + server.failure().todo();
        }
        return server.revision().isEmpty()
                ? "starting"
                : "ready, " + Figures.count(server.tools(), "tool") + ", " + Figures.count(server.prompts(), "prompt")
                        + " (MCP " + server.revision() + ")";
    }

    private static String reminder(Reminder reminder) {
        String repeats = reminder.repeatSeconds() == 0 ? "" : ", then every " + Figures.span(reminder.repeatSeconds());
        return reminder.number() + "  in " + Figures.span((reminder.due() - System.currentTimeMillis()) / 1000)
                + repeats + ": " + reminder.text();
    }

    private static String cost(Usage usage) {
        Double dollars = usage.dollars();
        return "This session, in tokens\n\n" + row("input", usage.input())
                + row("  read from cache", usage.cacheRead(), usage.input())
                + row("  written to cache", usage.cacheWrite(), usage.input())
                + row("output", usage.output()) + "\n"
                + (dollars == null
                        ? "No price is known. To see dollars, give the model a price under \"models\" in config.json."
                        : String.format(
                                Locale.ROOT,
                                "Cost: $%.4f at list prices, for the requests whose price is known.",
                                dollars));
    }

    private static String context(Report.Context context) {
        long estimate =
                context.shares().stream().mapToLong(Report.Share::tokens).sum();
        return row("window", context.window()) + row("in use", context.used(), context.window())
                + "\nWhat fills it, estimated\n\n"
                + each(context.shares(), share -> row(label(share), share.tokens(), estimate), "")
                + "\nThe system prompt\n\n" + context.systemPrompt();
    }

    private static String label(Report.Share share) {
        return switch (share.content()) {
            case SYSTEM_PROMPT -> "system prompt";
            case TOOL_DEFINITIONS -> "tool definitions";
            case SUMMARY -> "summary";
            case MESSAGES -> "your messages";
            case REPLIES -> "replies and calls";
            case THINKING -> "thinking";
            case RESULTS -> or(share.tool(), "tool") + " results";
        };
    }

    private static String memory(Report.Memory memory) {
        if (memory.file().isEmpty()) {
            return "Memory is off (--no-memory).";
        }
        return memory.notes().isEmpty()
                ? "Nothing is saved yet. Ask wick to remember something."
                : memory.notes() + "\n\n/memory forget KEY removes a note. They are kept in " + memory.file() + ".";
    }

    private static String permissions(Report.Permissions rules) {
        String numbered = IntStream.range(0, rules.remembered().size())
                .mapToObj(i -> (i + 1) + "  allow  " + rules.remembered().get(i) + "\n")
                .collect(Collectors.joining());
        String fixed = each(rules.deny(), rule -> "deny   " + rule + "\n", "")
                + each(rules.ask(), rule -> "ask    " + rule + "\n", "")
                + each(rules.allow(), rule -> "allow  " + rule + "\n", "");
        return "Remembered for this folder\n"
                + (numbered.isEmpty()
                        ? "None. At a dialog, s saves one.\n"
                        : numbered + "/permissions remove N removes one.\n")
                + "\nFrom your config.json and the project's\n" + or(fixed, "None.");
    }

    private static String decision(Report.Decision decision) {
        List<String> lines = new ArrayList<>();
        if (!decision.approvedBy().isEmpty()) {
            lines.add("approved by: " + decision.approvedBy().todo());
        } else if (!decision.whyNotRun().isEmpty()) {
            lines.add("did not run: " + decision.whyNotRun().todo());
        }
        for (Answer answer : decision.answers()) {
            lines.add("answer: " + Json.of(answer.choice()).text() + ", from "
                    + answer.source().label());
        }
        String who = decision.agent().equals(Entry.MAIN_AGENT) ? "" : decision.agent() + ": ";
        return String.format(Locale.ROOT, "%tT ", decision.time()) + who + or(decision.tool(), "asked:") + " "
                + decision.subject().todo().replace("\n", " ↵ ") + "\n  " + or(String.join("\n  ", lines), "waiting");
    }

    private static String row(String label, long tokens) {
        return String.format(Locale.ROOT, "%-21s %,10d\n", label, tokens);
    }

    private static String row(String label, long tokens, long whole) {
        return row(label, tokens).stripTrailing()
                + String.format(Locale.ROOT, " %3d%%\n", 100 * tokens / Math.max(1, whole));
    }

    private static <T> String each(List<T> items, Function<T, String> words, String separator) {
        return items.stream().map(words).collect(Collectors.joining(separator));
    }

    private static String or(String text, String ifEmpty) {
        return text.isEmpty() ? ifEmpty : text;
    }
}
