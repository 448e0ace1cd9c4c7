package io.github.resilienceomni.spring.internal.guard;

import static java.util.Objects.requireNonNullElse;

import io.github.resilienceomni.spring.internal.properties.YamlSpellings;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.ConfigurableBeanFactory;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.expression.BeanFactoryResolver;
import org.springframework.context.expression.MethodBasedEvaluationContext;
import org.springframework.core.DefaultParameterNameDiscoverer;
import org.springframework.core.ParameterNameDiscoverer;
import org.springframework.core.env.Environment;
import org.springframework.expression.EvaluationContext;
import org.springframework.expression.Expression;
import org.springframework.expression.ParserContext;
import org.springframework.expression.common.CompositeStringExpression;
import org.springframework.expression.spel.SpelNode;
import org.springframework.expression.spel.ast.VariableReference;
import org.springframework.expression.spel.standard.SpelExpression;
import org.springframework.expression.spel.standard.SpelExpressionParser;
import org.springframework.expression.spel.support.StandardEvaluationContext;
import org.springframework.util.ObjectUtils;
import org.springframework.util.function.SingletonSupplier;

/** Compiles the annotation's names. Literals and plain parameters never go through SpEL. */
final class Names {
  /** A name, as one call gives it. */
  interface Name extends Function<MethodInvocation, @Nullable Object> {}

  /** A name that is the same for all calls. */
  record Literal(String text) implements Name {
    @Override
    public String apply(MethodInvocation call) {
      return text;
    }
  }

  private final SpelExpressionParser parser = new SpelExpressionParser();
  private final ParameterNameDiscoverer parameterNames = new DefaultParameterNameDiscoverer();
  private final ConfigurableBeanFactory beans;
  private final Supplier<Environment> asWritten =
      SingletonSupplier.of(() -> YamlSpellings.restore(environment()));

  /** Lends its reflection caches to the context of each call. */
  private final StandardEvaluationContext shared = new StandardEvaluationContext();

  Names(ConfigurableBeanFactory beans) {
    this.beans = beans;
    shared.setBeanResolver(new BeanFactoryResolver(beans));
  }

  Name compile(String attribute, String written, Method method) {
    String text = requireNonNullElse(beans.resolveEmbeddedValue(respelt(written)), "").strip();
    if (text.isEmpty()) {
      throw new IllegalArgumentException(attribute + " must not be blank");
    }
    if (text.contains("${")) {
      throw new IllegalArgumentException("the placeholder in '" + text + "' has no value");
    }
    boolean isTemplate = text.contains("#{");
    if (!isTemplate && !text.startsWith("#")) {
      return new Literal(text);
    }
    Map<String, Integer> variables = variables(method);
    Integer index = variables.get(text);
    if (index != null) {
      return call -> call.getArguments()[index];
    }
    Expression expression =
        parser.parseExpression(text, isTemplate ? ParserContext.TEMPLATE_EXPRESSION : null);
    List<Expression> parts =
        expression instanceof CompositeStringExpression template
            ? List.of(template.getExpressions())
            : List.of(expression);
    for (Expression part : parts) {
      if (part instanceof SpelExpression spel) {
        check(spel.getAST(), variables);
      }
    }
    return call -> {
      var context =
          new MethodBasedEvaluationContext(
              call.getThis(), method, call.getArguments(), parameterNames);
      shared.applyDelegatesTo(context);
      return join(parts, context);
    };
  }

  /** Fills in the placeholders early if YAML has changed a value, as it does 4.10 to 4.1. */
  private String respelt(String written) {
    if (!written.contains("${")) {
      return written;
    }
    String exact = asWritten.get().resolvePlaceholders(written);
    return exact.equals(environment().resolvePlaceholders(written)) ? written : exact;
  }

  private Environment environment() {
    return beans.getBean(ConfigurableApplicationContext.ENVIRONMENT_BEAN_NAME, Environment.class);
  }

  /** A template itself would skip a null part, and so name another target. */
  private static @Nullable String join(List<Expression> parts, EvaluationContext context) {
    var text = new StringBuilder();
    for (Expression part : parts) {
      Object value = ObjectUtils.unwrapOptional(part.getValue(context));
      if (value == null) {
        return null;
      }
      text.append(value);
    }
    return text.toString();
  }

  private static Map<String, Integer> variables(Method method) {
    Map<String, Integer> variables = new HashMap<>();
    Parameter[] parameters = method.getParameters();
    for (int i = 0; i < parameters.length; i++) {
      variables.putIfAbsent("#p" + i, i);
      variables.putIfAbsent("#a" + i, i);
      if (parameters[i].isNamePresent()) {
        variables.put("#" + parameters[i].getName(), i);
      }
    }
    return variables;
  }

  /** SpEL takes an unknown variable for null. */
  private static void check(SpelNode node, Map<String, Integer> variables) {
    if (node instanceof VariableReference) {
      String name = node.toStringAST();
      if (!variables.containsKey(name) && !name.equals("#root") && !name.equals("#this")) {
        throw new IllegalArgumentException(
            name + " is no parameter. Without the compiler's -parameters flag, write #p0");
      }
    }
    for (int i = 0; i < node.getChildCount(); i++) {
      check(node.getChild(i), variables);
    }
  }
}
