#pragma once

/*
 * Reads a launch from the agent's connection, and sees that attempt through: it keeps the agent's rights, stays
 * outside the job's limits, and carries on when the agent dies. Returns once its record is safe.
 */
void shepherd_run(int agent);
