! Every reduction operator, on every kind of variable.
subroutine scalar_reductions(a, k, n)
  integer :: n, k(n), i, all_bits, any_bits, odd_bits
  integer(8) :: count
  real :: a(n), low, high
  real(8) :: product
  complex :: z, w
  logical :: every, some, same, differ
  !$acc parallel loop reduction(+:count, z) reduction(*:product, w) reduction(min:low) &
  !$acc   reduction(max:high) reduction(iand:all_bits) reduction(ior:any_bits) &
  !$acc   reduction(ieor:odd_bits) reduction(.and.:every) reduction(.or.:some) &
  !$acc   reduction(.eqv.:same) reduction(.neqv.:differ)
  do i = 1, n
    count = count + 1
    z = z + a(i)
    w = w * a(i)
    product = product * a(i)
    low = min(low, a(i))
    high = max(high, a(i))
    all_bits = iand(all_bits, k(i))
    any_bits = ior(any_bits, k(i))
    odd_bits = ieor(odd_bits, k(i))
    every = every .and. a(i) > 0
    some = some .or. a(i) > 0
    same = same .eqv. a(i) > 0
    differ = differ .neqv. a(i) > 0
  end do
end subroutine

subroutine array_reductions(shaped, heap, link, n, total)
  integer :: n, i, j, bins(16), grid(4, 4)
  real :: shaped(:), total
  real, allocatable :: heap(:)
  real, pointer :: link(:)
  !$acc parallel loop reduction(+:bins(2:9), shaped, heap) reduction(max:grid, link)
  do i = 1, n
    bins(2) = bins(2) + 1
    shaped(1) = shaped(1) + i
    heap(1) = heap(1) + i
    grid(1, 1) = max(grid(1, 1), i)
    link(1) = max(link(1), real(i))
  end do
  !$acc parallel reduction(+:total)
  !$acc loop gang reduction(+:total)
  do j = 1, n
    !$acc loop vector reduction(+:total)
    do i = 1, n
      total = total + i * j
    end do
  end do
  !$acc end parallel
end subroutine
