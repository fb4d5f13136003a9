package io.muster.portal.site;

import java.io.IOException;
import java.util.function.UnaryOperator;

/** Keeps the profile where only the cluster's owner can read it. */
public interface SiteStore {
    /** From memory, since every request asks. */
    SiteProfile profile();

    /** One at a time. Returns once the change is on disk. */
    void change(UnaryOperator<SiteProfile> change) throws IOException;
}
