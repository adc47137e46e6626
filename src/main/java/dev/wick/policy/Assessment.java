package dev.wick.policy;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Phrase;
import dev.wick.policy.rule.Places;
import dev.wick.policy.rule.Rule;
import dev.wick.policy.rule.Rules;
import dev.wick.policy.rule.WebAddress;
import dev.wick.policy.shell.Offers;
import dev.wick.policy.shell.ShellLimits;
import dev.wick.protocol.Effect;
import dev.wick.protocol.ToolNames;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What a call's effects come to under the rules, before the mode has its say. */
final class Assessment {
    /** What a call wants that no rule has allowed. */
    enum Need {
        EDIT,
        WEB,
        /** Only a rule about the file or the command meets this, not one for a whole tool. */
        SECRET,
        OTHER
    }

    final Rules rules;
    final Places places;
    final Set<Need> needs = EnumSet.noneOf(Need.class);
    final Set<String> allowingRules = new LinkedHashSet<>();
    /** The rules that would meet the needs. */
    final Set<String> suggestions = new LinkedHashSet<>();
    /** Reasons to ask in every mode. */
    final Set<Phrase> dangers = new LinkedHashSet<>();

    final Set<Phrase> cautions = new LinkedHashSet<>();
    /** The real paths that it reads or writes, whether or not they exist. */
    final Set<String> named = new HashSet<>();

    /** Those of them whose content it may read. */
    final Set<String> read = new HashSet<>();

    /** The real paths that it names and may change. A command that only reads cannot have changed what it names. */
    final Set<String> mayChange = new HashSet<>();

    /** The real paths below which a program of its own shell searches. That shell can make it pass over files. */
    final Set<String> searched = new HashSet<>();

    /** Whether it reads a file of secrets by its name. */
    boolean namesSecret;

    /** Whether a limit has kept wick from looking at all that a command reaches. */
    boolean isCutShort;

    Optional<Rule> deniedBy = Optional.empty();
    Optional<Rule> askedBy = Optional.empty();
    /** Such as "over 40 levels of nesting". No rule has then been checked against the command line. */
    Optional<String> exceededLimit = Optional.empty();

    boolean readOnly = true;
    /** Whether it runs a command that no rule allows, though the command may be a read-only one. */
    boolean runsUnruledCommand;
    /** Whether it is known to change something. A test run is neither this nor read-only. */
    boolean plainlyChanges;
    /** Whether a word that wick cannot tell may make a command dangerous, and no rule from the settings names it. */
    boolean mayHideDanger;

    /** For a line that leaves the sandbox and that no rule names, the rules that would. */
    Optional<Set<String>> rulesToLeave = Optional.empty();

    private final String tool;
    /** Made at the first write, because most calls only read. */
    private @Nullable Function<String, Places.Guard> guards;

    private @Nullable Predicate<String> secrets;

    Assessment(String tool, List<Effect> effects, Rules rules, Places places) {
        this.tool = tool;
        this.rules = rules;
        this.places = places;
        restrict(
                rule -> rule.coversTool(tool) || ToolNames.doneBy(tool).stream().anyMatch(rule::coversTool));
        effects.forEach(this::add);
        if (allowsTool(tool)) {
            needs.retainAll(Set.of(Need.SECRET));
            runsUnruledCommand = false;
        }
    }

    private boolean allowsTool(String name) {
        List<String> parts = ToolNames.doneBy(name);
        return allows(rule -> rule.coversTool(name))
                || (!parts.isEmpty() && parts.stream().allMatch(this::allowsTool));
    }

    /** Notes any deny or ask rule that {@code covers}. */
    void restrict(Predicate<Rule> covers) {
        deniedBy = deniedBy.or(() -> rules.deny().stream().filter(covers).findFirst());
        askedBy = askedBy.or(() -> rules.ask().stream().filter(covers).findFirst());
    }

    boolean allows(Predicate<Rule> covers) {
        Optional<Rule> rule = rules.allowing().filter(covers).findFirst();
        rule.ifPresent(found -> allowingRules.add(found.text()));
        return rule.isPresent();
    }

    /** {@code suggestion} is "" if no sensible rule would meet the need. */
    void need(Need need, String suggestion) {
        needs.add(need);
        suggestions.add(suggestion);
    }

    /** Applies the deny and ask rules, and the guard on disks and on the files that start programs. */
    void restrict(String kind, Places.Place place) {
        named.add(place.real());
        List<String> paths = List.of(place.real(), place.spelled());
        restrict(rule -> paths.stream().anyMatch(rule.pathsInAnyCase(kind, places)));
        if (kind.equals(Rule.WRITE)) {
            plainlyChanges = true;
            mayChange.add(place.real());
            paths.forEach(this::guard);
        } else {
            read.add(place.real());
        }
    }

    private void guard(String written) {
        Places.Guard guard = guardOf(written);
        if (guard == Places.Guard.SETTINGS) {
            dangers.add(phrase("it writes where git or wick keeps settings, which can start programs"));
        } else if (guard == Places.Guard.START_UP) {
            dangers.add(phrase("it writes a file that a shell, a login or a timer uses by itself"));
        } else if (guard == Places.Guard.CHECKOUT) {
            dangers.add(phrase("it may change the main checkout, outside this task's tree"));
        } else if (written.startsWith("/dev/") && written.matches("/dev/(sd|hd|vd|xvd|nvme|mmcblk|r?disk|mapper/).*")) {
            dangers.add(phrase("it writes straight to a disk"));
        }
    }

    Places.Guard guardOf(String absolutePath) {
        if (guards == null) {
            guards = places.guards();
        }
        return guards.apply(absolutePath);
    }

    boolean isFreeToRead(Places.Place place) {
        return place.inside()
                || places.isOfferedToRead(place.real())
                || allows(rule -> rule.coversPath(Rule.READ, place.real(), places));
    }

    boolean holdsSecrets(String absolutePath) {
        if (secrets == null) {
            secrets = places.secrets();
        }
        return secrets.test(absolutePath);
    }

    /** Whether a place holds secrets that no rule lets the model see. A remembered rule for a whole folder does not. */
    boolean isWithheld(Places.Place place) {
        if (!holdsSecrets(place.real()) && !holdsSecrets(place.spelled())) {
            return false;
        }
        namesSecret = true;
        return !allows(rule -> rule.coversPath(Rule.READ, place.real(), places)
                && (!rule.pattern().endsWith("**") || rules.allow().contains(rule)));
    }

    /** Gives the reason for asking about a place that {@link #isWithheld}, and returns the rule that would allow it. */
    String ruleForSecret(Places.Place place) {
        cautions.add(phrase("it may hold secrets, which would go to the model"));
        return Offers.forSecret(place, places);
    }

    private void guardSecrets(Places.Place place) {
        if (place.exists() && isWithheld(place)) {
            need(Need.SECRET, ruleForSecret(place));
        }
    }

    void read(Places.Place place) {
        restrict(Rule.READ, place);
        guardSecrets(place);
        if (!isFreeToRead(place)) {
            cautions.add(phrase("outside the workspace"));
            need(Need.OTHER, Offers.forReading(place, places));
        }
    }

    void write(Places.Place place) {
        readOnly = false;
        restrict(Rule.WRITE, place);
        if (allows(rule -> rule.coversPath(Rule.WRITE, place.real(), places))) {
            return;
        }
        if (!place.inside()) {
            cautions.add(phrase("outside the workspace"));
        }
        need(place.inside() ? Need.EDIT : Need.OTHER, Offers.forWriting(place, places));
    }

    private void add(Effect effect) {
        switch (effect.kind()) {
            case READ -> read(places.find(effect.target()));
            case WRITE -> {
                Places.Place place = places.find(effect.target());
                restrict(Rule.READ, place); // an edit's hints and diff show the file
                guardSecrets(place);
                write(place);
            }
            case RUN -> command(effect.target());
            case UNCONFINE -> leaveSandbox(effect.target());
            case FETCH, SEND -> web(effect);
            case OPEN -> {
                web(effect);
                if (!effect.target().toLowerCase(Locale.ROOT).matches("(?s)https?://.*")) {
                    dangers.add(phrase("the link opens an app, which may act on it"));
                }
            }
            case REVERT, REPEAT -> dangers.add(effect.danger());
            case DELEGATE -> restrict(rule -> rule.coversRole(tool, effect.target()));
            case PEEK, ALTER -> {
                readOnly &= effect.kind() == Effect.Kind.PEEK;
                need(Need.OTHER, tool);
            }
        }
    }

    private void command(String line) {
        try {
            new CommandAssessment(this, line).run();
        } catch (ShellLimits.Exceeded e) {
            exceededLimit = Optional.ofNullable(e.getMessage());
        }
        if (isCutShort && rules.restrictCommands()) {
            dangers.add(phrase("it expands to more than wick can check against your rules"));
        }
    }

    /** Only a rule that the user wrote, and that names the program, lets a line out. One for the whole tool, or a remembered one, does not. */
    private void leaveSandbox(String line) {
        readOnly = false;
        Rules naming = new Rules(
                rules.allow().stream()
                        .filter(rule -> rule.subject().equals(Rule.RUN) && rule.namesProgram())
                        .toList(),
                List.of(),
                List.of(),
                List.of());
        Assessment named = new Assessment(tool, List.of(new Effect(Effect.Kind.RUN, line)), naming, places);
        if (named.allowingRules.isEmpty() || !named.needs.isEmpty()) {
            dangers.add(phrase("it runs outside the sandbox"));
            rulesToLeave = Optional.of(named.suggestions);
        }
    }

    private void web(Effect effect) {
        readOnly &= effect.kind() == Effect.Kind.FETCH;
        restrict(rule -> rule.coversUrl(tool, effect.target()));
        if (WebAddress.isLinkLocal(effect.target())) {
            dangers.add(phrase("a link-local address, where cloud machines keep their credentials"));
        }
        if (!allows(rule -> rule.coversUrl(tool, effect.target()))) {
            need(Need.WEB, tool + "(domain:" + WebAddress.hostOf(effect.target()) + ")");
        }
    }
}
