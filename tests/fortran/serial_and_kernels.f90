! The serial and kernels constructs, alone and combined with a loop.
subroutine prefix_sum(a, n, total, offload)
  integer :: n, i
  real(8) :: a(n), total, carry, start
  logical :: offload
  start = 1
  !$acc serial copy(a) private(carry) firstprivate(start) async(1) wait(2) if(offload)
  carry = start
  !$acc loop seq
  do i = 1, n
    carry = carry + a(i)
    a(i) = carry
  end do
  !$acc end serial
  !$acc serial loop reduction(+:total) default(present) wait self(offload)
  do i = 1, n
    total = total + a(i)
  end do
  !$acc serial loop gang vector copyout(a(1:n)) async
  do i = 1, n
    a(i) = i
  end do
  !$acc serial
  !$acc end serial
end subroutine

subroutine smooth(u, v, n, peak)
  integer :: n, i, j
  real :: u(n, n), v(n, n), peak
  !$acc kernels copyin(u) copy(v) num_gangs(16) num_workers(2) vector_length(64) async(3)
  v = 0
  !$acc loop independent gang
  do j = 2, n - 1
    !$acc loop independent worker vector
    do i = 2, n - 1
      v(i, j) = (u(i - 1, j) + u(i + 1, j)) / 2
    end do
  end do
  !$acc end kernels
  !$acc kernels loop collapse(2) reduction(max:peak) wait(3) if(n > 100) default(present)
  do j = 1, n
    do i = 1, n
      peak = max(peak, v(i, j))
    end do
  end do
  !$acc kernels self wait
  do i = 1, n
    u(i, i) = peak
  end do
  !$acc end kernels
end subroutine
