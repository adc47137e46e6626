package dev.wick.agent.command;

import static dev.wick.base.Phrase.phrase;

import dev.wick.agent.Loop;
import dev.wick.agent.call.Approvals;
import dev.wick.base.Cancellation;
import dev.wick.base.Phrase;
import dev.wick.mcp.McpServers;
import dev.wick.mcp.SignIn;
import dev.wick.mcp.transport.McpException;
import dev.wick.protocol.Answer;
import dev.wick.protocol.Command;
import dev.wick.protocol.Event;
import dev.wick.protocol.Preview;
import dev.wick.protocol.Question;
import dev.wick.provider.ProviderException;
import dev.wick.session.EventBus;
import java.util.List;
import java.util.Optional;

/** Signs the user in to an MCP server from a session, or out, and then starts that server again. */
record ServerSignIn(EventBus bus, Approvals approvals, McpServers servers) implements SignIn.Person {
    Event.TurnEnded run(Command.SignIn command, Cancellation cancellation) {
        try {
            SignIn signIn = servers.signIn(command.server());
            bus.publish(Event.info(command.out() ? signIn.logout(cancellation) : signIn.login(this, cancellation)));
            servers.restart(command.server());
            return new Event.TurnEnded(Event.TurnEnded.Outcome.DONE, Phrase.NONE);
        } catch (McpException e) {
            return cancellation.isCancelled()
                    ? Loop.ending(ProviderException.cancelled())
                    : new Event.TurnEnded(Event.TurnEnded.Outcome.FAILED, e.explanation());
        }
    }

    /** The screen breaks the address into rows, which are hard to select, so it also goes to the clipboard. */
    @Override
    public void show(String address) {
        bus.publish(Event.info(Phrase.join(
                "\n", List.of(phrase("To sign in, open this address in a browser on any device:"), address))));
        bus.publish(new Event.Relayed(Event.Relayed.Action.COPY, address));
    }

    @Override
    public Optional<String> paste(Phrase advice, Cancellation over) {
        Answer answer = approvals.ask(
                Question.of(Question.Kind.OPEN, phrase("sign-in"), Phrase.NONE, new Preview.Text(advice)), over);
        return answer.choice() == Answer.Choice.YES ? Optional.of(answer.reason()) : Optional.empty();
    }
}
