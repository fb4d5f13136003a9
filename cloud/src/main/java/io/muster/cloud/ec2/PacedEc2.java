package io.muster.cloud.ec2;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import java.util.stream.Gatherers;
import software.amazon.awssdk.core.exception.AbortedException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.ec2.Ec2Client;
import software.amazon.awssdk.services.ec2.model.Ec2Exception;
import software.amazon.awssdk.services.ec2.model.RunInstancesRequest;
import software.amazon.awssdk.services.ec2.model.RunInstancesResponse;

/** The only way to EC2. Each call waits until the limits on calls and on instances both allow it. */
final class PacedEc2 implements AutoCloseable {
    /** In one launch or termination. */
    static final int MOST_INSTANCES = 1000;

    private final Ec2Client client;
    private final TokenBucket launches = new TokenBucket(5, 2);
    private final TokenBucket launched = new TokenBucket(MOST_INSTANCES, 2);
    private final TokenBucket terminations = new TokenBucket(100, 5);
    private final TokenBucket terminated = new TokenBucket(MOST_INSTANCES, 20);
    private final TokenBucket questions = new TokenBucket(100, 20);

    PacedEc2(Ec2Client client) {
        this.client = client;
    }

    /** Splits what is too much for one call. */
    static List<List<String>> batches(List<String> all, int most) {
        return all.stream().gather(Gatherers.windowFixed(most)).toList();
    }

    <T> T ask(Function<Ec2Client, T> question) {
        return call(questions, () -> question.apply(client));
    }

    RunInstancesResponse run(RunInstancesRequest request) {
        return spend(
                launched,
                request.maxCount(),
                () -> call(launches, () -> client.runInstances(request)),
                answer -> answer.instances().size());
    }

    void terminate(List<String> ids) {
        var _ = spend(
                terminated,
                ids.size(),
                () -> call(terminations, () -> client.terminateInstances(request -> request.instanceIds(ids))),
                _ -> ids.size());
    }

    /** Only Nitro instances have their latest output; the others have what they wrote as they started. */
    String console(String instance) {
        return console(instance, true).or(() -> console(instance, false)).orElse("");
    }

    @Override
    public void close() {
        client.close();
    }

    private Optional<String> console(String instance, boolean latest) {
        try {
            return Optional.ofNullable(ask(ec2 -> ec2.getConsoleOutput(
                                    request -> request.instanceId(instance).latest(latest)))
                            .output())
                    .map(text -> new String(Base64.getMimeDecoder().decode(text), UTF_8));
        } catch (SdkException _) {
            return Optional.empty();
        }
    }

    private static <T> T call(TokenBucket calls, Supplier<T> call) {
        hold(calls, 1);
        try {
            return call.get();
        } catch (Ec2Exception e) {
            if (e.isThrottlingException()) {
                calls.empty();
            }
            throw e;
        } finally {
            calls.settle(1, 1);
        }
    }

    /** Only instances that were given count, so a search for capacity does not use up the allowance. */
    private static <T> T spend(TokenBucket instances, int count, Supplier<T> call, ToIntFunction<T> used) {
        hold(instances, count);
        int spent = 0;
        try {
            T answer = call.get();
            spent = used.applyAsInt(answer);
            return answer;
        } finally {
            instances.settle(count, spent);
        }
    }

    private static void hold(TokenBucket bucket, int count) {
        try {
            bucket.hold(count);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw AbortedException.create("Muster is stopping", e);
        }
    }
}
