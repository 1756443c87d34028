! The declare directive inside procedures.
subroutine declared(a, b, c, d, raw, n)
  integer :: n, i
  real :: a(n), b(n), c(n), d(:), raw(n), work(n), resident(10)
  real, allocatable :: heap(:)
  real, save :: kept(4)
  !$acc declare copy(a) copyin(readonly: b) copyout(c) present(d) deviceptr(raw)
  !$acc declare create(work, heap, kept) device_resident(resident)
  if (n < 1) return
  allocate(heap(n))
  !$acc parallel loop
  do i = 1, n
    work(i) = a(i) + b(i) + d(i) + raw(i)
    heap(i) = work(i)
    c(i) = heap(i)
  end do
  deallocate(heap)
end subroutine
