package dev.wick.agent.command;

import static dev.wick.base.Phrase.phrase;

import dev.wick.agent.Jobs;
import dev.wick.protocol.Command;
import dev.wick.protocol.Event;
import dev.wick.protocol.Goal;
import dev.wick.session.Session;

/** Carries out /goal and /until. {@link GoalRounds} does the work of a goal. */
record GoalControls(Session session, Jobs jobs) {
    void set(Command.SetGoal set) {
        session.bus().publish(new Event.GoalSet(new Goal(set.text(), set.check(), Goal.Status.ACTIVE)));
        if (!set.text().isEmpty()) {
            jobs.say(new Command.Say(set.text()));
        } else if (!set.awaitsTask()) {
            goOn();
        }
    }

    void change(Goal.Status status) {
        Goal goal = session.conversation().goal();
        boolean isOpen = goal.isActive() || goal.status() == Goal.Status.PAUSED;
        if (!isOpen) {
            session.bus().publish(Event.info(Goal.NONE.describe()));
            return;
        }
        session.bus().publish(new Event.GoalSet(goal.with(status)));
        if (status == Goal.Status.ACTIVE) {
            goOn();
        }
    }

    /** For a turn that was cut short, and for a session that has been resumed. */
    void pause() {
        if (session.conversation().goal().isActive()) {
            change(Goal.Status.PAUSED);
        }
    }

    private void goOn() {
        if (session.conversation().items().isEmpty() && !jobs.isBusy()) {
            session.bus().publish(Event.info(phrase("Now send the task.")));
        } else if (!jobs.isBusy()) {
            jobs.say(Command.Say.with("", "Go on until the goal is met."));
        }
    }
}
