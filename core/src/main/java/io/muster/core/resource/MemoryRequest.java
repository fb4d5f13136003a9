package io.muster.core.resource;

import io.muster.core.value.MemorySize;

/** Memory as asked for. Zero means all that each node has. */
public record MemoryRequest(MemorySize size, Per per) {
    public enum Per {
        NODE("--mem"),
        CPU("--mem-per-cpu"),
        GPU("--mem-per-gpu");

        private final String option;

        Per(String option) {
            this.option = option;
        }

        /** The option that asks for memory this way, for advice. */
        public String option() {
            return option;
        }
    }
}
