! Every form of the atomic construct.
subroutine atomics(bins, keys, n, total, seen, cursor, slots)
  integer :: n, bins(64), keys(n), cursor, slots(n), i, old
  real(8) :: total, wide
  logical :: seen
  !$acc parallel loop private(old, wide) copy(bins, total, seen, cursor, slots) copyin(keys)
  do i = 1, n
    !$acc atomic
    bins(keys(i)) = bins(keys(i)) + 1
    !$acc atomic update
    total = keys(i) * total
    !$acc end atomic
    !$acc atomic update
    bins(1) = max(bins(1), keys(i), 3)
    !$acc atomic update
    bins(2) = ieor(bins(2), i)
    !$acc atomic update
    seen = seen .or. keys(i) > 3
    !$acc atomic read
    old = cursor
    !$acc atomic read
    wide = cursor
    !$acc atomic write
    total = old * 2
    !$acc atomic capture
    cursor = cursor + 1
    old = cursor
    !$acc end atomic
    !$acc atomic capture
    old = cursor
    cursor = cursor - 1
    !$acc end atomic
    !$acc atomic capture
    old = cursor
    cursor = i
    !$acc end atomic
    slots(i) = old
  end do
end subroutine

subroutine atomic_through_pointers(count, level, z)
  integer, pointer :: count
  real, allocatable :: level
  complex :: z
  !$acc parallel copy(count, level, z)
  !$acc atomic update
  count = count + 1
  !$acc atomic write
  level = 1.0
  !$acc atomic update
  z = z + (1.0, 0.0)
  !$acc end parallel
end subroutine
