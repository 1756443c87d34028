! LLVM 22 prints a bare wait for one device type in a form that it cannot read back.
subroutine drained(a)
  real :: a(10)
  !$acc parallel device_type(nvidia) wait
  a(1) = 0
  !$acc end parallel
  !$acc kernels device_type(nvidia) wait device_type(radeon) wait(1)
  a = 1
  !$acc end kernels
  !$acc update self(a) device_type(nvidia) wait
end subroutine
