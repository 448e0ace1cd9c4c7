package io.github.resilienceomni.spring.internal.guard;

import static java.util.Objects.requireNonNull;

import io.github.resilienceomni.Omni;
import io.github.resilienceomni.spring.OmniGuard;
import io.github.resilienceomni.spring.internal.guard.GuardedMethod.Site;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.aopalliance.aop.Advice;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.Pointcut;
import org.springframework.aop.PointcutAdvisor;
import org.springframework.aop.support.AopUtils;
import org.springframework.aop.support.StaticMethodMatcherPointcut;
import org.springframework.beans.factory.config.ConfigurableBeanFactory;
import org.springframework.core.MethodClassKey;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.annotation.AnnotationUtils;
import org.springframework.core.annotation.MergedAnnotation;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.core.annotation.MergedAnnotations.SearchStrategy;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.function.SingletonSupplier;

/** Finds the guarded methods. Each is read once, when its proxy is made. */
final class GuardAdvisor extends StaticMethodMatcherPointcut implements PointcutAdvisor, Ordered {
  /** That of Resilience4j's breaker aspect: inside its retry, and outside its limiters. */
  private static final int ORDER = Ordered.LOWEST_PRECEDENCE - 4;

  private static final int OUT_OF_REACH = Modifier.PRIVATE | Modifier.STATIC | Modifier.FINAL;

  private final Map<MethodClassKey, GuardedMethod> methods = new ConcurrentHashMap<>();
  private final Set<Class<?>> checked = ConcurrentHashMap.newKeySet();
  private final MethodInterceptor advice = this::invoke;
  private final Names names;
  private final Supplier<Omni> omni;

  GuardAdvisor(ConfigurableBeanFactory beans) {
    this.names = new Names(beans);
    // Advisors are made before other beans may be.
    this.omni = SingletonSupplier.of(() -> beans.getBean(Omni.class))::obtain;
    setClassFilter(type -> AnnotationUtils.isCandidateClass(type, OmniGuard.class));
  }

  @Override
  public boolean matches(Method method, Class<?> type) {
    boolean isGuarded = find(method, type) != null;
    if (isGuarded && !Proxy.isProxyClass(type) && checked.add(type)) {
      // Spring stops at a type's first match, which would leave mistakes on the others unseen.
      ReflectionUtils.doWithMethods(
          ClassUtils.getUserClass(type),
          other -> find(other, type),
          ReflectionUtils.USER_DECLARED_METHODS);
    }
    return isGuarded;
  }

  private @Nullable Object invoke(MethodInvocation call) throws Throwable {
    GuardedMethod method = find(call.getMethod(), typeOf(call));
    return requireNonNull(method).invoke(call);
  }

  static Class<?> typeOf(MethodInvocation call) {
    Object bean = call.getThis();
    return bean == null ? call.getMethod().getDeclaringClass() : bean.getClass();
  }

  private @Nullable GuardedMethod find(Method method, Class<?> type) {
    var key = new MethodClassKey(method, type);
    GuardedMethod known = methods.get(key);
    return known != null ? known : methods.computeIfAbsent(key, unused -> read(method, type));
  }

  private @Nullable GuardedMethod read(Method called, Class<?> type) {
    Method method =
        Proxy.isProxyClass(type) ? called : AopUtils.getMostSpecificMethod(called, type);
    MergedAnnotation<OmniGuard> own =
        MergedAnnotations.from(method, SearchStrategy.TYPE_HIERARCHY).get(OmniGuard.class);
    if (own.isPresent()) {
      if ((method.getModifiers() & OUT_OF_REACH) != 0 && !Proxy.isProxyClass(type)) {
        throw new IllegalStateException(
            GuardedMethod.label(method) + "a proxy cannot guard a private, static or final method");
      }
      Method annotated = own.getSource() instanceof Method source ? source : method;
      return new GuardedMethod(new Site(type, method, annotated), own.synthesize(), names, omni);
    }
    if (!Modifier.isPublic(method.getModifiers())
        || Modifier.isStatic(method.getModifiers())
        || ReflectionUtils.isObjectMethod(method)) {
      return null;
    }
    // A proxy has methods of its own, which the annotation on what it stands for must not cover.
    Stream<Class<?>> owners =
        Proxy.isProxyClass(type)
            ? Stream.of(type.getInterfaces())
            : Stream.of(ClassUtils.getUserClass(type));
    return owners
        .filter(method.getDeclaringClass()::isAssignableFrom)
        .map(owner -> AnnotatedElementUtils.findMergedAnnotation(owner, OmniGuard.class))
        .filter(Objects::nonNull)
        .findFirst()
        .map(shared -> new GuardedMethod(new Site(type, method, method), shared, names, omni))
        .orElse(null);
  }

  @Override
  public Pointcut getPointcut() {
    return this;
  }

  @Override
  public Advice getAdvice() {
    return advice;
  }

  @Override
  public int getOrder() {
    return ORDER;
  }
}
