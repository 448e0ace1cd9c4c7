package io.github.resilienceomni.spring.internal.guard;

import java.lang.reflect.Method;
import org.aopalliance.intercept.MethodInvocation;
import org.springframework.aop.support.AopUtils;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.http.HttpStatus;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.RequestMapping;

/**
 * Tells a controller's own refusals from a provider's. If its 401 or 404 were the provider's, any
 * of the application's callers could bench a key or a model for all the others. It does not load
 * without Spring's web jar.
 */
final class WebHandlers {
  private WebHandlers() {}

  static boolean refusesItsCaller(MethodInvocation call, Object result) {
    return result instanceof ResponseEntity<?> entity
        && blamesTheCaller(entity.getStatusCode())
        && isHandler(call);
  }

  private static boolean blamesTheCaller(HttpStatusCode status) {
    return status.is4xxClientError() && !status.isSameCodeAs(HttpStatus.TOO_MANY_REQUESTS);
  }

  private static boolean isHandler(MethodInvocation call) {
    Method method = AopUtils.getMostSpecificMethod(call.getMethod(), GuardAdvisor.typeOf(call));
    return AnnotatedElementUtils.hasAnnotation(method, RequestMapping.class);
  }
}
