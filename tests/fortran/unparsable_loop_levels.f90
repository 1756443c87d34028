! LLVM 22 prints a bare worker or vector for one device type in a form that it cannot read back.
subroutine bare_levels(a, n)
  integer :: n, i
  real :: a(n)
  !$acc parallel loop device_type(nvidia) vector
  do i = 1, n
    a(i) = 0
  end do
  !$acc parallel loop device_type(nvidia, radeon) gang worker device_type(host) seq
  do i = 1, n
    a(i) = 1
  end do
  !$acc kernels loop device_type(nvidia) vector device_type(radeon) vector(64)
  do i = 1, n
    a(i) = 2
  end do
end subroutine
