package io.muster.portal.jobs;

import io.muster.core.account.Accounts;
import io.muster.core.job.Job;
import io.muster.portal.web.Role;
import io.muster.portal.web.Visit;
import io.muster.portal.web.Visitor;

/** Which buttons a visitor is shown. The cluster judges each request again. */
public record Offers(Visitor visitor, Accounts accounts) {
    static Offers to(Visit visit) {
        return new Offers(visit.visitor(), visit.cluster().accounts());
    }

    public boolean owns(Job job) {
        return job.origin().user().id() == visitor.id();
    }

    public boolean controls(Job job) {
        String account = job.spec().account();
        return visitor.role().includes(Role.USER)
                && (owns(job)
                        || visitor.role().includes(Role.OPERATOR)
                        || (account != null && accounts.coordinates(visitor.name(), account)));
    }

    public boolean resubmits(Job job) {
        return visitor.role().includes(Role.USER) && owns(job) && job.spec().hasScript();
    }
}
