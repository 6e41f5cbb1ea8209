package realfix;

import java.util.List;
import java.util.Optional;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.LauncherDiscoveryRequest;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Tests on the JUnit Platform: Jupiter, Vintage and any other engine. */
public class Platform implements Host.Framework, TestExecutionListener {
    private TestPlan plan;

    @Override
    public void list(List<Class<?>> classes) {
        plan = LauncherFactory.create().discover(request(classes, List.of()));
        for (TestIdentifier root : plan.getRoots()) {
            for (TestIdentifier node : plan.getDescendants(root)) {
                String[] test = name(node);
                if (!test[1].isEmpty()) Host.say("found", test[0], test[1]);
            }
        }
    }

    @Override
    public void run(List<Class<?>> classes, List<String> left) {
        LauncherFactory.create().execute(request(classes, left), this);
    }

    private static LauncherDiscoveryRequest request(List<Class<?>> classes, List<String> left) {
        LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request();
        for (Class<?> type : classes) request.selectors(DiscoverySelectors.selectClass(type));
        PostDiscoveryFilter kept =
                test -> FilterResult.includedIf(!left.contains(String.join("#", name(test.getSource()))));
        return request.filters(kept).build();
    }

    @Override
    public void testPlanExecutionStarted(TestPlan started) {
        plan = started;
    }

    @Override
    public void executionStarted(TestIdentifier node) {
        if (node.isTest()) Host.started(name(node));
    }

    @Override
    public void executionSkipped(TestIdentifier node, String reason) {
        Host.ended(name(node), "SKIPPED", null);
    }

    @Override
    public void executionFinished(TestIdentifier node, TestExecutionResult result) {
        if (result.getStatus() == TestExecutionResult.Status.FAILED) {
            Host.ended(name(node), "FAILED", result.getThrowable().orElse(null));
        } else if (result.getStatus() == TestExecutionResult.Status.ABORTED) {
            Host.ended(name(node), "SKIPPED", null);
        } else if (node.isTest()) {
            Host.ended(name(node), "PASSED", null);
        }
    }

    /** An invocation or a dynamic test counts for the method that made it. */
    private String[] name(TestIdentifier start) {
        String[] name = {"", ""};
        for (TestIdentifier node = start; node != null; node = plan.getParent(node).orElse(null)) {
            String[] own = name(node.getSource());
            if (!own[1].isEmpty() || name[0].isEmpty()) name = own;
        }
        return name;
    }

    private static String[] name(Optional<TestSource> declared) {
        TestSource source = declared.orElse(null);
        if (source instanceof MethodSource) {
            return new String[] {((MethodSource) source).getClassName(), ((MethodSource) source).getMethodName()};
        }
        return new String[] {source instanceof ClassSource ? ((ClassSource) source).getClassName() : "", ""};
    }
}
