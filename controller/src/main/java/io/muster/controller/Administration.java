package io.muster.controller;

import static java.util.Objects.requireNonNullElse;

import io.muster.controller.store.Store;
import io.muster.core.account.ItemSettings;
import io.muster.core.api.ControllerView;
import io.muster.core.api.Difference;
import io.muster.core.api.ErrorCode;
import io.muster.core.api.Layout;
import io.muster.core.api.Refusal;
import io.muster.core.api.Reply;
import io.muster.core.api.Request;
import io.muster.core.host.Invitation;
import io.muster.core.host.Joining;
import io.muster.core.host.Role;
import io.muster.core.rules.AccountControl;
import io.muster.core.rules.Change;
import io.muster.core.rules.Membership;
import io.muster.core.rules.Reconfiguration;
import io.muster.core.rules.Transaction;
import io.muster.core.state.ClusterState;
import io.muster.core.state.Site;
import io.muster.core.user.Caller;
import io.muster.core.value.BadInputException;
import io.muster.core.value.Bytes;
import io.muster.protocol.JoinToken;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The requests that change what the cluster is made of, and that need more than the writer. */
final class Administration {
    private static final Logger LOG = LoggerFactory.getLogger(Administration.class);

    private final Writer writer;
    private final InstantSource clock;
    private final Premises premises;

    Administration(Writer writer, InstantSource clock, Premises premises) {
        this.writer = writer;
        this.clock = clock;
        this.premises = premises;
    }

    Reply invite(Caller caller, Request.Invite request) {
        return invite(
                caller, request, request.login() ? Role.LOGIN : Role.NODE, request.partition(), request.validity());
    }

    Reply invite(Caller caller, Request.InviteStandby request) {
        return premises.leadership().epoch() == 0
                ? refused(
                        ErrorCode.DISABLED,
                        "A standby needs a store that it can share, and this cluster's is in SQLite.",
                        "First run: muster store move postgresql://USER@HOST/DATABASE")
                : invite(caller, request, Role.STANDBY, null, request.validity());
    }

    Reply takeOver(Caller caller, Request.TakeOver request) {
        if (!writer.state().administeredBy(caller)) {
            return refused(ErrorCode.ACCESS_DENIED, "Only an administrator may change the leader.", "");
        }
        List<ControllerView> controllers = premises.leadership().controllers();
        if (controllers.size() < 2) {
            return refused(ErrorCode.DISABLED, "The cluster has no standby.", "To add one: muster token --standby");
        }
        if (request.index() < 0 || request.index() >= controllers.size()) {
            return refused(
                    ErrorCode.DISABLED,
                    "The controllers are numbered from 0 to %d.".formatted(controllers.size() - 1),
                    "scontrol ping lists them in that order.");
        }
        ControllerView heir = controllers.get(request.index());
        if (!heir.up()) {
            return refused(
                    ErrorCode.DISABLED,
                    "The controller on %s is down.".formatted(heir.host()),
                    "Start it there with: muster up --detach");
        }
        if (!heir.leading()) {
            writer.await(caller, request, _ -> Reply.Done.OK);
            premises.leadership().handTo(request.index());
        }
        return Reply.Done.OK;
    }

    private static Reply refused(ErrorCode code, String cause, String fix) {
        return new Reply.Refused(new Refusal(code, cause, fix));
    }

    private Reply invite(Caller caller, Request request, Role role, @Nullable String partition, Duration validity) {
        JoinToken token = JoinToken.fresh(premises.pin());
        var invitation = new Invitation(
                JoinToken.hashOf(token.secret()),
                role,
                partition,
                clock.instant().plus(validity));
        Reply reply = writer.await(
                caller,
                request,
                tx -> Membership.invite(tx, caller, invitation)
                        .<Reply>map(Reply.Refused::new)
                        .orElse(Reply.Done.OK));
        if (reply instanceof Reply.Refused) {
            return reply;
        }
        Joining joining = writer.state().site().declared().joining();
        return new Reply.Invited(
                premises.joinAddresses(joining), token.text(), invitation.expires(), premises.isClosed(joining));
    }

    /**
     * The file is what a controller starts from, so it is stored first: after a crash at any point, the next one runs
     * with the file that it finds. It is put back if the writer, deciding on a later state, does not agree.
     */
    synchronized Reply reconfigure(Caller caller, Request.Reconfigure request) {
        Optional<Refusal> denied = Reconfiguration.checkRights(writer.state(), caller, request);
        if (denied.isPresent()) {
            return new Reply.Refused(denied.get());
        }
        Request.Reconfigure.File stored = premises.stored();
        Request.Reconfigure.File file = requireNonNullElse(request.file(), stored);
        Layout layout;
        try {
            layout = premises.parse(file);
        } catch (BadInputException e) {
            return new Reply.Refused(new Refusal(ErrorCode.INVALID_CONFIGURATION, String.valueOf(e.getMessage()), ""));
        }
        List<Difference> settings = premises.settingsChangedBy(file);
        Function<Transaction, Reply> rule = tx -> withSettings(Reconfiguration.apply(tx, layout), settings);
        Reply reply = rule.apply(new Transaction(writer.state(), clock.instant(), caller.user()));
        return reply instanceof Reply.Reconfigured && !request.dryRun()
                ? enforce(caller, layout, file.content(), stored.content(), () -> writer.await(caller, request, rule))
                : reply;
    }

    private static Reply withSettings(Reply reply, List<Difference> settings) {
        return reply instanceof Reply.Reconfigured(var changes, var warnings)
                ? new Reply.Reconfigured(
                        Stream.concat(settings.stream(), changes.stream()).toList(), warnings)
                : reply;
    }

    Reply revise(Caller caller, Request.ReviseAccounts request) {
        Reply reply = writer.await(caller, request, tx -> AccountControl.apply(tx, caller, request));
        if (reply instanceof Reply.Done && !request.dryRun()) {
            request.revisions()
                    .forEach(revision -> LOG.info(
                            "{} has {} the {} {}",
                            caller.user().name(),
                            revision.after() == null ? "removed" : revision.before() == null ? "added" : "changed",
                            revision.item().subject(),
                            ItemSettings.of(revision.item())));
        }
        return reply;
    }

    /** The stored state, with the accounts of a file that was changed while no controller ran. */
    static ClusterState load(Site site, Store store, Instant now) {
        var tx = new Transaction(store.load(site, now), now, null);
        AccountControl.declare(tx, store.declaredAccounts()).ifPresent(refusal -> {
            throw new BadInputException("The configuration cannot be applied. " + refusal.advice());
        });
        List<Change> changes = tx.finish();
        if (!changes.isEmpty()) {
            store.commit(tx.state().site(), changes);
        }
        return tx.state();
    }

    private Reply enforce(Caller caller, Layout layout, Bytes content, Bytes earlier, Supplier<Reply> commit) {
        Leadership leadership = premises.leadership();
        boolean replacing = !content.equals(earlier);
        if (replacing) {
            premises.store(content);
        }
        Reply reply = null;
        try {
            leadership.propose(content, layout);
            reply = commit.get();
            return reply;
        } finally {
            if (reply instanceof Reply.Reconfigured) {
                LOG.info("{} has changed the configuration", caller.user().name());
                leadership.confirm();
                premises.enforced(content, layout);
            } else {
                if (replacing) {
                    premises.store(earlier);
                }
                leadership.withdraw();
            }
        }
    }
}
