package io.github.resilienceomni.internal.hold;

import io.github.resilienceomni.failure.FailureKind;
import io.github.resilienceomni.internal.context.Fleet;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The keys that apply to one connection or target, for one arrangement of the quota groups. */
record HoldKeys(int groupChanges, HoldKey own, HoldKey quota, HoldKey manual, List<HoldKey> all) {
  private static final Set<FailureKind> SHARED_BY_GROUP =
      EnumSet.of(FailureKind.RATE_LIMIT, FailureKind.QUOTA_EXHAUSTED, FailureKind.BILLING);

  static HoldKeys of(Fleet fleet, Fleet.Connection connection, @Nullable String model) {
    // Read first, so that a change of group meanwhile makes these keys stale.
    int changes = fleet.groupChanges();
    String provider = connection.provider();
    var own = new HoldKey(provider, HoldKey.Type.CONNECTION, connection.name(), model);
    var manual = new HoldKey(provider, HoldKey.Type.MANUAL, connection.name(), model);
    HoldKey quota =
        fleet
            .quotaGroup(connection)
            .map(group -> new HoldKey(provider, HoldKey.Type.GROUP, group, model))
            .orElse(own);
    return new HoldKeys(
        changes,
        own,
        quota,
        manual,
        quota.equals(own) ? List.of(manual, own) : List.of(manual, own, quota));
  }

  HoldKey heldBy(FailureKind kind) {
    return SHARED_BY_GROUP.contains(kind) ? quota : own;
  }
}
