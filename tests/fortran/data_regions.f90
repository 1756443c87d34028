! Structured data regions and host_data.
subroutine structured(a, b, c, shaped, sized, n, offload)
  integer :: n, i
  real :: a(n), b(0:n, 4), c(100), shaped(:, :), sized(*), work(n)
  logical :: offload
  !$acc data copy(a) copyin(readonly: b(0:n, 2:3)) copyout(zero: c(:50)) create(work) if(offload)
  !$acc data present(a(2:)) no_create(shaped) copyin(sized(1:n)) async(1) wait(2)
  !$acc parallel loop
  do i = 2, n
    work(i) = a(i) + b(i, 2) + sized(i)
  end do
  !$acc end data
  !$acc end data
  !$acc data default(present) async wait
  !$acc end data
  !$acc data pcopy(a) pcopyin(b) present_or_copyout(c) pcreate(work) default(none)
  !$acc end data
end subroutine

subroutine interoperate(a, raw, link, offload)
  real :: a(100), raw(100)
  real, pointer :: link(:)
  logical :: offload
  external :: device_library
  !$acc data copy(a) deviceptr(raw) attach(link)
  !$acc host_data use_device(a)
  call device_library(a)
  !$acc end host_data
  !$acc host_data use_device(a, link) if(offload) if_present
  call device_library(a)
  !$acc end host_data
  !$acc end data
end subroutine
