package realfix;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.Test;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.Request;
import org.junit.runner.RunWith;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;

/** Tests for JUnit 4 and 3, where the project has no JUnit Platform. */
public class JUnit4 extends RunListener implements Host.Framework {
    private final Set<Description> decided = new HashSet<>();

    @Override
    public void list(List<Class<?>> classes) {
        list(request(classes).getRunner().getDescription());
    }

    private static void list(Description node) {
        if (node.getMethodName() != null) Host.say("found", name(node)[0], name(node)[1]);
        node.getChildren().forEach(JUnit4::list);
    }

    @Override
    public void run(List<Class<?>> classes, List<String> left) {
        Filter kept = new Filter() {
            @Override
            public boolean shouldRun(Description node) {
                return !left.contains(String.join("#", name(node)));
            }

            @Override
            public String describe() {
                return "the tests that end";
            }
        };
        decided.clear();
        JUnitCore core = new JUnitCore();
        core.addListener(this);
        core.run(left.isEmpty() ? request(classes) : request(classes).filterWith(kept));
    }

    private static Request request(List<Class<?>> classes) {
        return Request.classes(classes.stream().filter(JUnit4::holdsTests).toArray(Class<?>[]::new));
    }

    /** Builds pass over a class without tests, which JUnit itself would fail. */
    private static boolean holdsTests(Class<?> type) {
        if (type.isAnnotationPresent(RunWith.class)) return true;
        if (Modifier.isAbstract(type.getModifiers())) return false;
        for (Method method : type.getMethods()) {
            if (method.isAnnotationPresent(Test.class) || method.getName().equals("suite")) return true;
        }
        return junit.framework.Test.class.isAssignableFrom(type);
    }

    @Override
    public void testStarted(Description node) {
        Host.started(name(node));
    }

    @Override
    public void testFailure(Failure failure) {
        decided.add(failure.getDescription());
        Host.ended(name(failure.getDescription()), "FAILED", failure.getException());
    }

    @Override
    public void testAssumptionFailure(Failure failure) {
        testIgnored(failure.getDescription());
    }

    @Override
    public void testIgnored(Description node) {
        decided.add(node);
        Host.ended(name(node), "SKIPPED", null);
    }

    @Override
    public void testFinished(Description node) {
        if (!decided.remove(node)) Host.ended(name(node), "PASSED", null);
    }

    private static String[] name(Description node) {
        String method = node.getMethodName() == null ? "" : node.getMethodName();
        return new String[] {node.getClassName(), method.replaceFirst("(?s)[(\\[].*", "")};
    }
}
